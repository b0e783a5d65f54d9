// What must hold before a stage is entered or completed. A check throws, or under `force` returns its warning.
import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { artifactFile, artifactsOf, docsDirOf, isWritten, NUMBERED_SPEC } from "../artifacts.ts";
import { readBacklog } from "../backlog.ts";
import { featureCommand } from "../commands.ts";
import { repoPath } from "../files.ts";
import type { FeatureState } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { type FeatureStage, STAGES } from "../stages.ts";
import { unlessForced } from "./state-update.ts";

export function checkNeeds(
  feature: Feature,
  { stages }: FeatureState,
  stage: FeatureStage,
  force: boolean | undefined,
): string[] {
  const unmet = stage.needs.flatMap((name) => {
    const status = stages[STAGES[name].id]?.status ?? "pending";
    return status === "complete" ? [] : [`${name} is ${status}`];
  });
  if (unmet.length === 0) return [];
  const objection = `The ${stage.name} stage builds on stages that are not complete: ${unmet.join(", ")}.`;
  return [unlessForced(force, objection, `Follow "${featureCommand("next", feature)}"`)];
}

export function checkBacklogDone(feature: Feature, force: boolean | undefined): string[] {
  const left = readBacklog(feature)?.items.filter(({ status }) => status !== "done").length;
  if (left === 0) return [];
  const objection = left ? `The backlog has ${count(left, "item")} not done.` : "There is no backlog.";
  return [unlessForced(force, objection, `Run "${featureCommand("loop", feature)}"`)];
}

/** The stage's artifacts, if all are written. Nothing forces this. */
export function writtenArtifacts(feature: Feature, state: FeatureState, stage: FeatureStage): string[] {
  const { project, dir } = feature;
  const names = artifactsOf(feature, state, stage);
  const missing = names
    .map((name) => artifactFile(feature, name))
    .filter((file) => !isWritten(file))
    .map((file) => repoPath(project, file));
  if (stage.name === "specs" && !names.some((name) => NUMBERED_SPEC.test(name))) {
    missing.push(`a numbered spec such as ${repoPath(project, dir)}/01-overview.md`);
  }
  if (stage.name === "docs" && names.length === 0)
    missing.push(`a page in ${repoPath(project, docsDirOf(feature))}`);
  if (missing.length === 0) return names;
  throw new UsageError(
    `The ${stage.name} stage lacks ${missing.join(", ")}.`,
    "Write what is missing or empty, then complete it.",
  );
}
