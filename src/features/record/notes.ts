import { UsageError } from "../../core/errors.ts";
import { type FeatureState, now } from "../formats.ts";
import { type FeatureRef, openFeature } from "../locate.ts";
import { stageNamed } from "../stages.ts";
import { updateState } from "../state.ts";
import type { StageRef, StateUpdateResult } from "./state-update.ts";

type ChangeRequest = NonNullable<FeatureState["epicChangeRequests"]>[number];

interface DecisionOptions extends StageRef {
  question: string;
  rationale?: string;
  targetStage?: string;
  /** Anything but `open` settles the decision that has this question. */
  status?: "open" | "addressed" | "dismissed";
}

interface ChangeRequestOptions extends StageRef, Pick<ChangeRequest, "target"> {
  kind?: ChangeRequest["kind"];
  rationale?: string;
  blocksCurrent?: boolean;
  /** Anything but `open` settles the requests that have this target. */
  status?: ChangeRequest["status"];
}

export async function addNote(
  options: FeatureRef & { note: string; replace?: boolean },
): Promise<StateUpdateResult> {
  const note = options.replace ? options.note : requireText("note", options.note);
  await updateState(await openFeature(options), (state) => {
    state.notes = state.notes && !options.replace ? `${state.notes}\n${note}` : note;
  });
  return { message: "Recorded the note.", warnings: [] };
}

export async function recordDecision(options: DecisionOptions): Promise<StateUpdateResult> {
  const { question, rationale, targetStage, status = "open" } = options;
  await updateState(await openFeature(options), (state) => {
    state.deferredDecisions ??= [];
    if (status !== "open") return settle(state.deferredDecisions, "question", question, status);
    state.deferredDecisions.push({
      question: requireText("question", question),
      ...raisedIn(state, options),
      ...(rationale && { rationale }),
      ...(targetStage && { targetStage: stageNamed(targetStage).id }),
    });
  });
  return { message: `Recorded the decision as ${status}.`, warnings: [] };
}

export async function recordChangeRequest(options: ChangeRequestOptions): Promise<StateUpdateResult> {
  const { kind, target, rationale, blocksCurrent = false, status = "open" } = options;
  const feature = await openFeature(options);
  await updateState(feature, (state) => {
    if (!feature.epic && !state.epic)
      throw new UsageError(`${feature.name} is in no epic.`, "Use state-decision instead.");
    state.epicChangeRequests ??= [];
    if (status !== "open") return settle(state.epicChangeRequests, "target", target, status);
    state.epicChangeRequests.push({
      kind: requireText("kind", kind),
      target: requireText("target", target),
      rationale: requireText("rationale", rationale),
      blocksCurrent,
      ...raisedIn(state, options),
    });
  });
  return { message: `Recorded the change request as ${status}.`, warnings: [] };
}

export async function recordBranch(options: FeatureRef & { branch: string }): Promise<StateUpdateResult> {
  const { branch } = options;
  const feature = await openFeature(options);
  const { code } = await feature.project.repository.tryGit(["check-ref-format", `refs/heads/${branch}`]);
  if (code !== 0 || branch.startsWith("-")) {
    throw new UsageError(`${JSON.stringify(branch)} cannot name a branch.`, 'Check it against "git branch".');
  }
  await updateState(feature, (state) => {
    state.branch = branch;
  });
  return { message: `Recorded ${branch} as the branch of ${feature.name}.`, warnings: [] };
}

function raisedIn(
  state: FeatureState,
  { stage }: StageRef,
): { raisedBy: string; raisedAt: string; status: "open" } {
  return {
    raisedBy: stage === undefined ? state.currentStage : stageNamed(stage).id,
    raisedAt: now(),
    status: "open",
  };
}

function settle<Key extends string>(
  all: Record<Key | "status", string>[],
  key: Key,
  value: string,
  status: string,
): void {
  const open = all.filter((raised) => raised[key] === value && raised.status === "open");
  if (open.length === 0)
    throw new UsageError(`Nothing open has that ${key}.`, "Give it exactly as it was recorded.");
  for (const raised of open) raised.status = status;
}

function requireText<T extends string>(option: string, value: T | undefined): T {
  if (value?.trim()) return value;
  throw new UsageError(`The ${option} is missing or empty.`, `Give it with --${option}.`);
}
