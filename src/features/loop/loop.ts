import { UsageError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { count } from "../../core/text.ts";
import type { ProgressEvent, Status, Verdict } from "../../core/verdict.ts";
import { withLoopLock } from "../../operations/fix/loop-lock.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { haltFile } from "../../state/halt.ts";
import { isOpen, nextItem } from "../backlog.ts";
import { featureCommand } from "../commands.ts";
import type { BacklogItem } from "../formats.ts";
import { findItemCommits } from "../item-commits.ts";
import { type Feature, type FeatureRef, openFeature } from "../locate.ts";
import { iterate } from "./iterate.ts";
import { type ItemInProgress, openJournal } from "./journal.ts";
import type { LoopContext } from "./loop-context.ts";
import { findBuilder, readValidBacklog, refuseInactive, refuseUncommitted } from "./preconditions.ts";
import { findWorkInHand } from "./resume.ts";
import { closeStage, openStage } from "./stage.ts";

interface LoopEnd {
  /** "pass" when every item is done, and "fail" when the loop ran its course and some are not. */
  status: Status;
  message: string;
  /** Of the run of the gates that paused the loop. */
  verdict?: Verdict;
  /** The task to build an item, where the loop waits for the agent to do so. */
  task?: Task;
}

export interface LoopOptions extends FeatureRef {
  /** Starts although the backlog stage is not complete, or the feature is paused. */
  force?: boolean;
  /** Asked once, before a builder starts. Without it, the call is the consent. */
  consent?: (question: string) => Promise<boolean>;
  onStep?: (line: string) => void;
  onProgress?: (event: ProgressEvent) => void;
  signal?: AbortSignal;
}

export interface LoopResult extends LoopEnd {
  feature: string;
  items: (Pick<BacklogItem, "id" | "title" | "status" | "blockedReason"> & { commit?: string })[];
  warnings: string[];
}

/** Builds a feature's backlog, one gated commit an item. Called again, it goes on from wherever it stopped. */
export async function runLoop(options: LoopOptions): Promise<LoopResult> {
  return runLoopOn(await openFeature(options), options, false);
}

export async function runLoopOn(
  feature: Feature,
  options: Omit<LoopOptions, keyof FeatureRef>,
  leavesStageCommit: boolean,
): Promise<LoopResult> {
  const { repository, root } = feature.project;
  const { force, signal, onProgress, onStep: say = (): void => undefined } = options;
  const warnings: string[] = [];
  const ending = await withLoopLock(repository, async () => {
    const parts = { builder: await findBuilder(feature), journal: openJournal(repository) };
    const judgeOptions = { cwd: root, signal, onProgress };
    return start(
      { feature, repository, ...parts, judgeOptions, force, leavesStageCommit, warnings, say },
      options,
    );
  });
  const commits = await findItemCommits(feature);
  const items = readValidBacklog(feature).items.map(({ id, title, status, blockedReason }) => ({
    id,
    title,
    status,
    ...(status === "blocked" && { blockedReason }),
    ...(commits.has(id) && status !== "pending" && { commit: commits.get(id) }),
  }));
  return { feature: feature.name, ...ending, items, warnings };
}

async function start(session: LoopContext, options: Pick<LoopOptions, "consent">): Promise<LoopEnd> {
  const { feature, repository, builder, force, warnings } = session;
  const inHand = await findWorkInHand(session);
  warnings.push(...refuseInactive(feature, force));
  const backlog = readValidBacklog(feature);
  const open = backlog.items.filter(isOpen);
  const resumed = open.some(({ id }) => id === inHand?.id) ? inHand : undefined;
  if (!resumed) {
    await refuseUncommitted(feature);
    const { halted } = haltFile(repository).read();
    const remedy = 'Decide how to go on, then run "proofmark unblock --why TEXT".';
    if (halted) return { status: "halted", message: `This branch is halted: ${halted}. ${remedy}` };
  }

  const place = readBranchName(repository) ?? "a detached HEAD";
  const question = `Have ${builder.provider} build ${count(open.length, "item")} of ${feature.name}, and commit on ${place}?`;
  if (options.consent && !(await options.consent(question))) {
    throw new UsageError("The loop edits files and commits, so it needs consent.", "Give it with --yes.");
  }

  if (!resumed && nextItem(backlog)) await openStage(session);
  // The agent's tries are counted for each item, since the loop stops at every one.
  const { loopIterationMultiplier } = feature.project.settings;
  const limit = builder.provider === "agent" ? open.length : Math.ceil(open.length * loopIterationMultiplier);
  return buildBacklog(session, resumed, limit);
}

/** Takes item after item, for at most `limit` iterations. The backlog is read anew before each. */
async function buildBacklog(
  session: LoopContext,
  resumed: ItemInProgress | undefined,
  limit: number,
): Promise<LoopEnd> {
  const { feature } = session;
  const again = `run "${featureCommand(session.builder.provider === "agent" ? "next" : "loop", feature)}" again`;
  const passedOver = new Map<string, string>();
  let work = resumed;
  const pick = (): BacklogItem | undefined => {
    const backlog = readValidBacklog(feature);
    const items = backlog.items.filter(({ id }) => !passedOver.has(id));
    return items.find(({ id }) => id === work?.id) ?? nextItem({ ...backlog, items });
  };

  for (let turns = 0, item = pick(); item && turns < limit; turns++, item = pick()) {
    const turn = await iterate(session, item, work);
    work = turn.kind === "again" ? turn.work : undefined;
    if (turn.kind === "passed-over") passedOver.set(item.id, turn.reason);
    if (turn.kind === "paused") {
      const { status, reason, verdict, task } = turn;
      const fact = `Item ${item.id} is in the working tree, and ${reason.replace(/\.$/, "")}.`;
      const remedy = status === "waiting" ? 'Answer "proofmark task next"' : "Deal with that";
      return { status, message: `${fact} ${remedy}, then ${again}.`, verdict, task };
    }
  }

  const { items } = readValidBacklog(feature);
  const done = items.filter(({ status }) => status === "done").length;
  // A commit now would end the work that is still in hand.
  if (!work) await closeStage(session, done === items.length);
  const ending = (status: Status, advice: string): LoopEnd => ({
    status,
    message: `${done} of ${count(items.length, "item")} done. ${advice}`,
  });
  const [failure] = passedOver.values();
  if (done === items.length) return ending("pass", `Next: ${featureCommand("next", feature)}`);
  if (failure) return ending("error", `${failure}. Check the "builder" setting, then ${again}.`);
  if (pick())
    return ending("fail", `The loop reached its limit of ${count(limit, "iteration")}. To go on, ${again}.`);
  const rest = "The rest are blocked, need a person, or depend on one that is.";
  return ending("fail", `${rest} To retry a blocked item, set it to "pending" and ${again}.`);
}
