// Work that the team has put aside.
import { readManifest } from "./epic/manifest.ts";
import { shown } from "./files.ts";
import { type Feature, isEpic } from "./locate.ts";
import { readState, stateFileOf } from "./state.ts";

/** A sentence if the status is paused or abandoned, and otherwise none. */
export function idleness(name: string, status: string): string[] {
  return status === "paused" || status === "abandoned" ? [`${name} is ${status}.`] : [];
}

/** Which of a feature and its epic are idle, and how to take each up again. */
export function idleOwners(feature: Feature): { fact: string; remedy: string }[] {
  const { name, epic, project } = feature;
  const own = idleness(name, readState(feature).pipelineStatus).map((fact) => ({
    fact,
    remedy: `Set "pipelineStatus" to "active" in ${shown(project, stateFileOf(feature))}`,
  }));
  if (epic === undefined || !isEpic(project, epic)) return own;
  const remedy = `Run "proofmark feature epic set-status ${epic} active"`;
  return [...own, ...idleness(epic, readManifest(project, epic).status).map((fact) => ({ fact, remedy }))];
}
