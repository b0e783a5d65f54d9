import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import type { ProgressEvent, Status, Verdict } from "../../core/verdict.ts";
import { asSoleLoop } from "../../fix/sole.ts";
import { builderOf } from "../../fix/subject.ts";
import { haltFile } from "../../gates/review/state.ts";
import { branchOf } from "../../platform/git/branch.ts";
import { backlogFileOf, faultsIn, type Item, isOpen, nextItem, readBacklog } from "../backlog.ts";
import { shown } from "../files.ts";
import type { Backlog } from "../formats.ts";
import { itemCommits, itemKey } from "../item-commits.ts";
import { argumentsFor, type Feature, type FeatureRef, openFeature } from "../locate.ts";
import { headOf, iterate, refuseUncommitted } from "./iterate.ts";
import { type Journal, openJournal, type Work } from "./journal.ts";
import { restoreRecords } from "./records.ts";
import type { Session } from "./session.ts";
import { closeStage, openStage, refuseIdle } from "./stage.ts";

export interface LoopOptions extends FeatureRef {
  /** Starts although the backlog stage is not complete, or the feature is paused. */
  force?: boolean;
  /** Asked once, before a builder starts. Without it, the call is the consent. */
  consent?: (question: string) => Promise<boolean>;
  onStep?: (line: string) => void;
  onProgress?: (event: ProgressEvent) => void;
  signal?: AbortSignal;
}

interface Ending {
  /** "pass" when every item is done, and "fail" when the loop ran its course and some are not. */
  status: Status;
  message: string;
  /** Of the run of the gates that paused the loop. */
  verdict?: Verdict;
}

export interface LoopResult extends Ending {
  feature: string;
  items: (Pick<Item, "id" | "title" | "status" | "blockedReason"> & { commit?: string })[];
  warnings: string[];
}

/** Builds a feature's backlog, one gated commit an item. Called again, it goes on from wherever it stopped. */
export async function runLoop(options: LoopOptions): Promise<LoopResult> {
  const feature = await openFeature(options);
  const warnings: string[] = [];
  const { repository } = feature.project;
  const ending = await asSoleLoop(repository, () =>
    start(feature, openJournal(repository), warnings, options),
  );
  const commits = await itemCommits(feature);
  const items = soundBacklog(feature).items.map(({ id, title, status, blockedReason }) => ({
    ...{ id, title, status },
    ...(status === "blocked" && { blockedReason }),
    ...(status === "done" && { commit: commits.get(id) }),
  }));
  return { feature: feature.name, ...ending, items, warnings };
}

async function start(
  feature: Feature,
  journal: Journal,
  warnings: string[],
  options: LoopOptions,
): Promise<Ending> {
  const { repository, root, settings } = feature.project;
  const head = await headOf(repository);
  const { left } = journal;
  const isCurrent =
    left?.commit === head.id &&
    left.branch === branchOf(repository) &&
    left.key === itemKey(feature, left.id);
  if (isCurrent) warnings.push(...restoreRecords(feature, left));
  warnings.push(...refuseIdle(feature, options.force));
  const backlog = soundBacklog(feature);
  const open = backlog.items.filter(isOpen);
  const resumed = isCurrent && open.some(({ id }) => id === left.id) ? left : undefined;
  if (left && left.step.kind === "build" && left.commit !== head.id && left.branch === branchOf(repository)) {
    warnings.push(
      `Commits were made after item ${left.id} was begun. If a builder made them, no gate has judged them: run "proofmark --base ${left.commit.slice(0, 12)}".`,
    );
    await journal.save(undefined);
  }
  if (!resumed) {
    await refuseUncommitted(feature);
    const { halted } = haltFile(repository).read();
    const remedy = 'Decide how to go on, then run "proofmark unblock --why TEXT".';
    if (halted) return { status: "halted", message: `This branch is halted: ${halted}. ${remedy}` };
  }

  const builder = await builderOf(repository, head.tree, {});
  const limit = Math.ceil(open.length * settings.loopIterationMultiplier);
  const place = branchOf(repository) ?? "a detached HEAD";
  const question = `Have ${builder.provider} build ${count(open.length, "item")} of ${feature.name}, and commit on ${place}?`;
  if (options.consent && !(await options.consent(question))) {
    throw new UsageError("The loop edits files and commits, so it needs consent.", "Give it with --yes.");
  }

  const { signal, onProgress, onStep: say = (): void => undefined } = options;
  const session = {
    feature,
    repository,
    builder,
    journal,
    warnings,
    say,
    judging: { cwd: root, signal, onProgress },
  };
  if (!resumed && nextItem(backlog)) await openStage(session, options.force);
  return drive(session, resumed, limit, options.force);
}

async function drive(
  session: Session,
  resumed: Work | undefined,
  limit: number,
  force?: boolean,
): Promise<Ending> {
  const { feature } = session;
  const again = `run "proofmark feature loop ${argumentsFor(feature)}" again`;
  const passedOver = new Map<string, string>();
  let work = resumed;
  const pick = (): Item | undefined => {
    const backlog = soundBacklog(feature);
    const items = backlog.items.filter(({ id }) => !passedOver.has(id));
    return items.find(({ id }) => id === work?.id) ?? nextItem({ ...backlog, items });
  };

  for (let turns = 0, item = pick(); item && turns < limit; turns++, item = pick()) {
    const turn = await iterate(session, item, work);
    work = turn.kind === "again" ? turn.work : undefined;
    if (turn.kind === "passed-over") passedOver.set(item.id, turn.reason);
    if (turn.kind === "paused") {
      const { status, reason, verdict } = turn;
      const remedy = status === "waiting" ? 'Answer "proofmark task next"' : "Deal with that";
      const message = `Item ${item.id} is in the working tree, and ${reason.replace(/\.$/, "")}. ${remedy}, then ${again}.`;
      return { status, message, verdict };
    }
  }

  const { items } = soundBacklog(feature);
  const done = items.filter(({ status }) => status === "done").length;
  // A commit now would end the work that is still in hand.
  if (!work) await closeStage(session, done === items.length, force);
  const tally = `${done} of ${count(items.length, "item")} done.`;
  const [breakdown] = passedOver.values();
  if (done === items.length)
    return { status: "pass", message: `${tally} Next: proofmark feature next ${argumentsFor(feature)}` };
  if (breakdown)
    return { status: "error", message: `${tally} ${breakdown}. Check the "builder" setting, then ${again}.` };
  const why = pick()
    ? `The loop reached its limit of ${count(limit, "iteration")}. To go on, ${again}.`
    : `The rest are blocked, need a person, or depend on one that is. To retry an item, set it to "pending" and ${again}.`;
  return { status: "fail", message: `${tally} ${why}` };
}

function soundBacklog(feature: Feature): Backlog {
  const file = shown(feature.project, backlogFileOf(feature));
  const backlog = readBacklog(feature);
  if (!backlog?.items.length) {
    throw new UsageError(
      `${file} ${backlog ? "has no items" : "is missing"}.`,
      `See "proofmark feature next ${argumentsFor(feature)}".`,
    );
  }
  const faults = faultsIn(backlog);
  if (faults.length > 0) throw new UsageError(`${file}: ${faults.join("; ")}.`, "Correct it and run again.");
  return backlog;
}
