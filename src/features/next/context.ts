import fs from "node:fs";
import { bullets, section } from "../../core/markdown.ts";
import { artifactFile, artifactsOf } from "../artifacts.ts";
import { stateCommand } from "../commands.ts";
import { readEpicOf } from "../epic/manifest.ts";
import { readMemberState, unmetDependencies } from "../epic/progress.ts";
import { repoPath } from "../files.ts";
import type { EpicMember, FeatureState } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { FEATURE_STAGES, type FeatureStage, STAGES } from "../stages.ts";

/** The artifacts of the stages before `stage` that are on disk, by their paths from the repository's root. */
export function upstreamOf(feature: Feature, state: FeatureState, stage: FeatureStage): string[] {
  const earlier = FEATURE_STAGES.slice(0, FEATURE_STAGES.indexOf(stage)).filter((one) => one !== STAGES.loop);
  const files = earlier
    .flatMap((one) => artifactsOf(feature, state, one))
    .map((name) => artifactFile(feature, name));
  return files.filter((file) => fs.existsSync(file)).map((file) => repoPath(feature.project, file));
}

export function openPoints(
  feature: Feature,
  { notes, deferredDecisions, epicChangeRequests }: FeatureState,
  stage: FeatureStage,
): string {
  const decisions = (deferredDecisions ?? []).filter(isOpen).map(({ question, rationale, targetStage }) => {
    const isDue = targetStage === stage.id || targetStage === stage.name;
    const when = isDue ? "Decide now" : `Undecided${targetStage ? `, due at ${targetStage}` : ""}`;
    return `${when}: ${question}${rationale ? ` (${rationale})` : ""}`;
  });
  const requests = (epicChangeRequests ?? [])
    .filter(isOpen)
    .map(({ kind, target, rationale }) => `Asked of the epic: ${kind} ${target} (${rationale})`);
  const settle = `${stateCommand("decision", feature)} --question "its exact words" --status addressed`;
  return section(
    "Notes and open decisions",
    bullets([...(notes ? [notes] : []), ...decisions, ...requests]),
    decisions.length > 0 && `Once one is decided: \`${settle}\`.`,
  );
}

function isOpen({ status }: { status: string }): boolean {
  return status === "open";
}

/** A member's charter and its direct dependencies' contracts. Their own dependencies are left out. */
export function describeEpicMembership(feature: Feature): { text: string; warnings: string[] } {
  const { project, name, epic } = feature;
  if (epic === undefined) return { text: "", warnings: [] };
  const members = readEpicOf(feature)?.features ?? [];
  const member = members.find((one) => one.name === name);
  if (!member) {
    return {
      text: "",
      warnings: [`No manifest of ${epic} on this branch lists ${name}, so it has no charter.`],
    };
  }
  const waiting = unmetDependencies(member.dependsOn, (other) => readMemberState(project, epic, other));
  const uses = member.consumes.map(({ from, name, summary }) => `\`${name}\` of ${from}: ${summary}`);
  const text = section(
    `Its place in the epic ${epic}`,
    `Charter: ${member.charter}`,
    member.exposes.length > 0 && `It must expose:\n${contractsOf(member)}`,
    ...members
      .filter((other) => member.dependsOn.includes(other.name))
      .map(
        (other) => `It depends on ${other.name}, which exposes:\n${contractsOf(other) || "- nothing yet"}`,
      ),
    uses.length > 0 && `It uses:\n${bullets(uses)}`,
    "Stay inside the charter, and rely on no other part of the epic. " +
      "If the epic is cut wrongly, record that with `proofmark feature state-ecr`.",
  );
  return { text, warnings: waiting.map((other) => `${name} depends on ${other}, which is not complete.`) };
}

function contractsOf({ exposes }: EpicMember): string {
  return bullets(exposes.map(({ name, kind, summary }) => `\`${name}\` (${kind}): ${summary}`));
}
