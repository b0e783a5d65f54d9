import fs from "node:fs";
import type { EpicManifest, EpicMember, FeatureState } from "../formats.ts";
import { featureAt } from "../locate.ts";
import { type FeatureProject, openProject } from "../project.ts";
import { FEATURE_STAGES, STAGES } from "../stages.ts";
import { readState, stateFileOf } from "../state.ts";
import type { EpicRef } from "./edit.ts";
import { readManifest } from "./manifest.ts";

interface MemberProgress {
  name: string;
  /** The state file's `currentStage`. */
  stage: string;
  status: "not-started" | "in-progress" | "complete";
  blocked: boolean;
  unmetDeps: string[];
}

export interface EpicProgress {
  epic: string;
  status: EpicManifest["status"];
  features: MemberProgress[];
  /** Incomplete, with every direct dependency complete. */
  actionable: string[];
  /** Those of them that can be built side by side. */
  parallelEligible: string[];
  rollup: { complete: number; total: number };
  nextCommand: string | null;
}

export async function epicStatus({ epic, cwd }: EpicRef): Promise<EpicProgress> {
  const project = await openProject(cwd);
  return readEpicProgress(project, epic, readManifest(project, epic));
}

export function readEpicProgress(
  project: FeatureProject,
  epic: string,
  manifest: EpicManifest,
): EpicProgress {
  const states = new Map(manifest.features.map(({ name }) => [name, readMemberState(project, epic, name)]));
  const features = manifest.features.map(({ name, dependsOn }): MemberProgress => {
    const state = states.get(name);
    const status = statusOf(state);
    const unmetDeps = status === "complete" ? [] : unmetDependencies(dependsOn, (other) => states.get(other));
    return {
      name,
      stage: state?.currentStage ?? STAGES.epic.id,
      status,
      blocked: unmetDeps.length > 0,
      unmetDeps,
    };
  });
  const open = features.filter(({ status }) => status !== "complete");
  const actionable = open.filter(({ blocked }) => !blocked).map(({ name }) => name);
  const isFinished = features.length > 0 && open.length === 0;
  return {
    epic,
    status: manifest.status,
    features,
    actionable,
    parallelEligible: independentMembers(manifest.features, actionable),
    rollup: { complete: features.length - open.length, total: features.length },
    nextCommand: isFinished ? null : commandFor(epic, actionable[0], states),
  };
}

/** Those of `dependsOn` that are not complete. */
export function unmetDependencies(
  dependsOn: string[],
  stateOf: (name: string) => FeatureState | undefined,
): string[] {
  return dependsOn.filter((name) => statusOf(stateOf(name)) !== "complete");
}

/** Undefined for a member that is listed and has no folder yet. */
export function readMemberState(
  project: FeatureProject,
  epic: string,
  name: string,
): FeatureState | undefined {
  const member = featureAt(project, name, epic);
  return fs.existsSync(stateFileOf(member)) ? readState(member) : undefined;
}

function statusOf(state: FeatureState | undefined): MemberProgress["status"] {
  const stages = state?.stages ?? {};
  const hasFindings = stages["forge-verify-impl"]?.status === "findings-reported";
  if (stages[STAGES.loop.id]?.status === "complete" && !hasFindings) return "complete";
  const isStarted = FEATURE_STAGES.some(({ id }) => (stages[id]?.status ?? "pending") !== "pending");
  return isStarted ? "in-progress" : "not-started";
}

function commandFor(epic: string, member: string | undefined, states: Map<string, unknown>): string {
  if (member === undefined) return `proofmark feature next ${epic}`;
  return `proofmark feature ${states.get(member) ? "next" : "new"} ${member} --epic ${epic}`;
}

/** In the manifest's order, leaving out a member that changes something that an earlier one does. */
function independentMembers(members: EpicMember[], actionable: string[]): string[] {
  const claimed = new Set<string>();
  const chosen: string[] = [];
  for (const { name, mutatesShared } of members) {
    if (!actionable.includes(name) || mutatesShared?.some((shared) => claimed.has(shared))) continue;
    for (const shared of mutatesShared ?? []) claimed.add(shared);
    chosen.push(name);
  }
  return chosen;
}
