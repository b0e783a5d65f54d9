import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import type { ProgressEvent, Status, Verdict } from "../../core/verdict.ts";
import { withLoopLock } from "../../operations/fix/loop-lock.ts";
import { loadBuilderSettings } from "../../operations/fix/subject.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { haltFile } from "../../state/halt.ts";
import { isOpen, nextItem } from "../backlog.ts";
import { featureCommand } from "../commands.ts";
import type { BacklogItem } from "../formats.ts";
import { findItemCommits, itemKey } from "../item-commits.ts";
import { type Feature, type FeatureRef, openFeature } from "../locate.ts";
import { iterate } from "./iterate.ts";
import { type ItemInProgress, type LoopJournal, openJournal } from "./journal.ts";
import type { LoopContext } from "./loop-context.ts";
import { readValidBacklog, refuseInactive, refuseUncommitted, requireHead } from "./preconditions.ts";
import { restoreRecords } from "./records.ts";
import { closeStage, openStage } from "./stage.ts";

interface LoopEnd {
  /** "pass" when every item is done, and "fail" when the loop ran its course and some are not. */
  status: Status;
  message: string;
  /** Of the run of the gates that paused the loop. */
  verdict?: Verdict;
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
  const feature = await openFeature(options);
  const warnings: string[] = [];
  const ending = await withLoopLock(feature.project.repository, () => start(feature, warnings, options));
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

async function start(feature: Feature, warnings: string[], options: LoopOptions): Promise<LoopEnd> {
  const { repository, root, settings } = feature.project;
  const { force, signal, onProgress, onStep: say = (): void => undefined } = options;
  const journal = openJournal(repository);
  const head = await requireHead(repository);
  const inHand = resumableWork(feature, journal, head.id);
  if (inHand) warnings.push(...restoreRecords(feature, inHand));
  warnings.push(...refuseInactive(feature, force));
  const backlog = readValidBacklog(feature);
  const open = backlog.items.filter(isOpen);
  const resumed = open.some(({ id }) => id === inHand?.id) ? inHand : undefined;
  warnings.push(...(await dropOvertakenBuild(feature, journal, head.id)));
  if (!resumed) {
    await refuseUncommitted(feature);
    const { halted } = haltFile(repository).read();
    const remedy = 'Decide how to go on, then run "proofmark unblock --why TEXT".';
    if (halted) return { status: "halted", message: `This branch is halted: ${halted}. ${remedy}` };
  }

  const builder = await loadBuilderSettings(repository, head.tree);
  const place = readBranchName(repository) ?? "a detached HEAD";
  const question = `Have ${builder.provider} build ${count(open.length, "item")} of ${feature.name}, and commit on ${place}?`;
  if (options.consent && !(await options.consent(question))) {
    throw new UsageError("The loop edits files and commits, so it needs consent.", "Give it with --yes.");
  }

  const judging = { cwd: root, signal, onProgress };
  const session: LoopContext = {
    feature,
    repository,
    builder,
    journal,
    judgeOptions: judging,
    force,
    warnings,
    say,
  };
  if (!resumed && nextItem(backlog)) await openStage(session);
  return buildBacklog(session, resumed, Math.ceil(open.length * settings.loopIterationMultiplier));
}

/** What the last loop left unfinished, if that is of this feature, this branch and this commit. */
function resumableWork(
  feature: Feature,
  { unfinished: left }: LoopJournal,
  head: string,
): ItemInProgress | undefined {
  const isHere = left?.commit === head && left.branch === readBranchName(feature.project.repository);
  return isHere && left.key === itemKey(feature, left.id) ? left : undefined;
}

/** A builder that outlived a killed loop may have committed. Forgets its item, and returns the warning. */
async function dropOvertakenBuild(
  { project }: Feature,
  journal: LoopJournal,
  head: string,
): Promise<string[]> {
  const { unfinished: left } = journal;
  if (
    left?.step.kind !== "build" ||
    left.commit === head ||
    left.branch !== readBranchName(project.repository)
  )
    return [];
  await journal.save(undefined);
  const doubt = "If a builder made them, no gate has judged them";
  const remedy = `run "proofmark --base ${left.commit.slice(0, 12)}"`;
  return [`Commits were made after item ${left.id} was begun. ${doubt}: ${remedy}.`];
}

/** Takes item after item, for at most `limit` iterations. The backlog is read anew before each. */
async function buildBacklog(
  session: LoopContext,
  resumed: ItemInProgress | undefined,
  limit: number,
): Promise<LoopEnd> {
  const { feature } = session;
  const again = `run "${featureCommand("loop", feature)}" again`;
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
      const { status, reason, verdict } = turn;
      const fact = `Item ${item.id} is in the working tree, and ${reason.replace(/\.$/, "")}.`;
      const remedy = status === "waiting" ? 'Answer "proofmark task next"' : "Deal with that";
      return { status, message: `${fact} ${remedy}, then ${again}.`, verdict };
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
  return ending("fail", `${rest} To retry an item, set it to "pending" and ${again}.`);
}
