import path from "node:path";
import type { BuilderSettings } from "../../config/config.ts";
import { UsageError } from "../../core/errors.ts";
import { count, listSome } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { editsBetween } from "../../operations/fix/attempt.ts";
import { newLogPath, superviseBuilder } from "../../operations/fix/builder.ts";
import { findChecks } from "../../operations/fix/checks.ts";
import { repair } from "../../operations/fix/fix.ts";
import { RULE_FILES } from "../../operations/fix/rules.ts";
import type { JudgeOptions } from "../../pipeline/options.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { findCommit } from "../../platform/git/history.ts";
import { snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { isInside } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { type Handover, readHandover } from "./handover.ts";
import { listEditedFiles, refuseStrayFiles, trackingEdits } from "./item-files.ts";
import type { ItemInProgress } from "./journal.ts";
import type { ItemOutcome, LoopContext } from "./loop-context.ts";
import { buildPrompt, checkCommandsOf, intentOf } from "./prompt.ts";
import { proveItem } from "./prove.ts";
import { recordPaths, restoreRecords } from "./records.ts";

/** Takes an item from the step that it has reached to an outcome. Only the files decide it. */
export async function attemptWithBuilder(
  session: LoopContext,
  builder: BuilderSettings,
  item: BacklogItem,
  work: ItemInProgress,
): Promise<ItemOutcome> {
  if (work.step.kind === "build") {
    const failure = await build(session, builder, item, work);
    if (failure) return failure;
    work.step = { kind: "judge" };
    await session.journal.save(work);
  }
  return judgeItem(session, item, work);
}

export async function isUntouched(session: LoopContext, work: ItemInProgress): Promise<boolean> {
  return (await listEditedFiles(session, work)).length === 0;
}

async function build(
  session: LoopContext,
  builder: BuilderSettings,
  item: BacklogItem,
  work: ItemInProgress,
): Promise<ItemOutcome | undefined> {
  const { feature, repository, judgeOptions: judging } = session;
  const log = newLogPath(repository, "builds");
  const task = { kind: "build", prompt: buildPrompt(feature, item, work.setback) } as const;
  session.say(`${item.id} ${item.title}: building. The builder's output goes to ${log}`);
  const checks = await findChecks(repository, work.base, checkCommandsOf(feature));
  const { failure, restored } = await trackingEdits(session, work, () =>
    superviseBuilder(repository, builder, task, { log, checks, signal: judging.signal }),
  );
  await undoBuilderSideEffects(session, work);

  // A builder that was killed along with the loop was never checked, so the tree is asked too.
  const touched = [...restored, ...(await findOffLimits(session, work))];
  if (touched.length > 0) return { kind: "blocked", reason: `The builder changed ${listSome(touched)}` };
  return failure ? { kind: "setback", reason: `The builder ${failure}` } : undefined;
}

export async function findOffLimits(
  { feature, repository }: LoopContext,
  work: ItemInProgress,
): Promise<string[]> {
  const edits = await editsBetween(repository, work.start, await snapshotWorkingTree(repository));
  return edits.map((edit) => edit.path).filter((file) => isOffLimits(feature, file));
}

/** The rules, and the records of other features, which no gate would read. */
function isOffLimits(feature: Feature, file: string): boolean {
  if (RULE_FILES.includes(file)) return true;
  const { root, specsDir } = feature.project;
  const own = recordPaths(feature);
  const isRecord = own.some((record) => path.basename(record) === path.basename(file));
  return isRecord && !own.includes(file) && isInside(specsDir, path.join(root, file));
}

async function judgeItem(
  session: LoopContext,
  item: BacklogItem,
  work: ItemInProgress,
): Promise<ItemOutcome> {
  const early = outcomeOfHandover(readHandover(session.feature));
  if (early) return early;
  const empty = { kind: "blocked", reason: "The builder changed nothing" } as const;
  if (await isUntouched(session, work)) return empty;
  await refuseStrayFiles(session, work);
  session.say(`${item.id} ${item.title}: judging.`);
  const result = await trackingEdits(session, work, () =>
    repair(session.repository, {
      ...judgeOptionsFor(session, item, work),
      onAttempt: ({ number, findings }) =>
        session.say(`${item.id} ${item.title}: fix ${number}, for ${count(findings.length, "finding")}.`),
    }),
  );
  await undoBuilderSideEffects(session, work);

  const { stopped } = result.fix;
  if (stopped && result.status === "error")
    return { kind: "setback", reason: `The fix loop stopped: ${stopped}` };
  if (stopped) return { kind: "blocked", reason: whyHalted(result, stopped) };
  if (await isUntouched(session, work)) return empty;
  return outcomeOfVerdict(session, item, result, readHandover(session.feature));
}

/** What a handover settles before anything is judged. */
export function outcomeOfHandover({ problem, blocked }: Handover = {}): ItemOutcome | undefined {
  if (problem) return { kind: "setback", reason: problem };
  return blocked?.trim() ? { kind: "blocked", reason: `The builder gave up: ${blocked}` } : undefined;
}

/** For a verdict that no builder is left to mend. */
export async function outcomeOfVerdict(
  session: LoopContext,
  item: BacklogItem,
  verdict: Verdict,
  { tests }: Handover = {},
): Promise<ItemOutcome> {
  const { status } = verdict;
  if (status === "waiting") return { kind: "paused", status, reason: "its review awaits answers", verdict };
  if (status === "error") return { kind: "paused", status, reason: "a gate could not decide", verdict };
  if (status !== "pass") return { kind: "blocked", reason: whyHalted(verdict, "the review needs a person") };
  return proveItem(session, item, verdict, tests);
}

export function judgeOptionsFor(
  session: LoopContext,
  item: BacklogItem,
  { base, commit }: ItemInProgress,
): JudgeOptions {
  const change = { kind: "since", base, baseLabel: `HEAD (${commit.slice(0, 7)})` } as const;
  return { ...session.judgeOptions, change, intent: intentOf(item) };
}

/** Undoes a builder's commits, keeping their files, and its edits to the records. */
async function undoBuilderSideEffects(
  { feature, repository, warnings }: LoopContext,
  work: ItemInProgress,
): Promise<void> {
  if (readBranchName(repository) !== work.branch) {
    throw new UsageError(
      `The branch was switched while item ${work.id} was in hand.`,
      `Go back to ${work.branch ?? work.commit}, and run the loop again.`,
    );
  }
  const head = (await findCommit(repository, "HEAD"))?.id;
  if (head !== work.commit) {
    await repository.direct.git(["reset", "--soft", work.commit]);
    warnings.push(
      `Commit ${head} was made while item ${work.id} was in hand. It was undone, and its files kept.`,
    );
  }
  warnings.push(...restoreRecords(feature, work));
}

function whyHalted({ findings }: Verdict, stopped: string): string {
  const open = findings.filter(({ blocking }) => blocking).map(({ file, issue }) => `${file}: ${issue}`);
  return `The fix loop halted: ${stopped}${open.length > 0 ? `. Still open: ${listSome(open)}` : ""}`;
}
