import { featureCommand } from "./commands.ts";
import { readEpicOf } from "./epic/manifest.ts";
import type { Feature } from "./locate.ts";
import { readState } from "./state.ts";

/** A sentence if the status is paused or abandoned, and otherwise none. */
export function inactiveWarnings(name: string, status: string): string[] {
  return status === "paused" || status === "abandoned" ? [`${name} is ${status}.`] : [];
}

/** Which of a feature and its epic are idle, and how to take each up again. */
export function findInactive(feature: Feature): { fact: string; command: string }[] {
  const { name, epic } = feature;
  const own = inactiveWarnings(name, readState(feature).pipelineStatus).map((fact) => ({
    fact,
    command: featureCommand("resume", feature),
  }));
  const status = readEpicOf(feature)?.status;
  if (epic === undefined || status === undefined) return own;
  const command = `proofmark feature epic set-status ${epic} active`;
  return [...own, ...inactiveWarnings(epic, status).map((fact) => ({ fact, command }))];
}
