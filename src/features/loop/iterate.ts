import { maskSecrets } from "../../core/secrets/mask.ts";
import { clip, squeeze } from "../../core/text.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { keepSnapshot, snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { forgetAttempts } from "../../state/fix-attempts.ts";
import { haltFile, liftHalt } from "../../state/halt.ts";
import { reviewHistoryFile } from "../../state/review-history.ts";
import { isShown, saveEvidence } from "../evidence/record.ts";
import type { BacklogItem } from "../formats.ts";
import { now } from "../formats.ts";
import { itemKey, trailerFor } from "../item-commits.ts";
import { attemptWithAgent } from "./agent.ts";
import { attemptWithBuilder, isUntouched } from "./attempt.ts";
import { commitPassedTree } from "./commit.ts";
import { discardHandover, noteProgress, readHandover } from "./handover.ts";
import { refuseStrayFiles } from "./item-files.ts";
import type { ItemInProgress } from "./journal.ts";
import type { ItemOutcome, LoopContext, LoopPause } from "./loop-context.ts";
import { refuseUncommitted, requireHead } from "./preconditions.ts";
import { readRecords, restoreRecords, updateItem } from "./records.ts";

const LONGEST_REASON = 1000;

export type IterationResult =
  | { kind: "settled" }
  | { kind: "again"; work: ItemInProgress }
  /** The builder broke down twice and wrote nothing, which says nothing about the item. */
  | { kind: "passed-over"; reason: string }
  | LoopPause;

/** One iteration: begins an item, or goes on with `resumed`. */
export async function iterate(
  session: LoopContext,
  item: BacklogItem,
  resumed: ItemInProgress | undefined,
): Promise<IterationResult> {
  const { feature, journal } = session;
  const work = { ...(resumed ?? (await begin(session, item))), records: readRecords(feature) };
  await journal.save(work);
  const outcome = await attemptItem(session, item, work);
  const say = (news: string): void => session.say(`${item.id} ${item.title}: ${news}`);

  if (outcome.kind === "paused") {
    await journal.save({ ...work, records: undefined });
    return outcome;
  }
  if (outcome.kind === "passed") {
    say(await complete(session, item, work, outcome));
    return { kind: "settled" };
  }
  if (outcome.kind === "setback" && work.setback === undefined) {
    const again: ItemInProgress = {
      ...work,
      step: { kind: "build" },
      setback: outcome.reason,
      records: undefined,
    };
    await journal.save(again);
    say(outcome.reason);
    return { kind: "again", work: again };
  }
  if (outcome.kind === "setback" && (await isUntouched(session, work))) {
    await journal.save(undefined);
    return { kind: "passed-over", reason: outcome.reason };
  }
  say(`blocked. ${await blockItem(session, item, work, outcome.reason)}`);
  return { kind: "settled" };
}

async function attemptItem(
  session: LoopContext,
  item: BacklogItem,
  work: ItemInProgress,
): Promise<ItemOutcome> {
  const { builder } = session;
  if (work.step.kind === "block") return { kind: "blocked", reason: work.step.reason };
  return builder.provider === "agent"
    ? attemptWithAgent(session, item, work)
    : attemptWithBuilder(session, builder, item, work);
}

async function begin({ feature, repository }: LoopContext, { id }: BacklogItem): Promise<ItemInProgress> {
  discardHandover(feature);
  await refuseUncommitted(feature);
  forgetAttempts(repository);
  const head = await requireHead(repository);
  return {
    key: itemKey(feature, id),
    id,
    branch: readBranchName(repository),
    commit: head.id,
    base: head.tree,
    start: await snapshotWorkingTree(repository),
    step: { kind: "build" },
    files: [],
    review: reviewHistoryFile(repository).read(),
  };
}

/** Commits an item with its evidence, and says how it stands. */
async function complete(
  session: LoopContext,
  item: BacklogItem,
  work: ItemInProgress,
  { tree, evidence }: Extract<ItemOutcome, { kind: "passed" }>,
): Promise<string> {
  const { feature, repository, journal } = session;
  const { id, title } = item;
  const isDone = evidence.criteria.every(isShown);
  const standing = isDone
    ? ({ status: "done" } as const)
    : ({ status: "in_progress", needsHuman: true } as const);
  await saveEvidence(feature, id, evidence);
  await noteProgress(feature, item, readHandover(feature)?.lessons);
  await updateItem(feature, id, { ...standing, completedAt: now(), blockedReason: undefined });
  try {
    await commitPassedTree(session, tree, title, trailerFor(feature, id));
  } catch (error) {
    // An item is not done until its commit is made.
    if ((await requireHead(repository)).id === work.commit) restoreRecords(feature, work);
    throw error;
  }
  discardHandover(feature);
  await journal.save(undefined);
  return isDone ? "done." : "committed. A person has yet to confirm what no test can show.";
}

/** Blocks an item, and moves its work to a side ref. Every step can be repeated. Returns what the backlog says. */
async function blockItem(
  session: LoopContext,
  item: BacklogItem,
  work: ItemInProgress,
  reason: string,
): Promise<string> {
  const { feature, repository, journal } = session;
  if (work.step.kind !== "block") await refuseStrayFiles(session, work);
  const lessons = readHandover(feature)?.lessons;
  const kept = (await isUntouched(session, work)) ? undefined : await saveToSideRef(session, work);
  const ref = (work.step.kind === "block" ? work.step.ref : undefined) ?? kept;
  await journal.save({ ...work, step: { kind: "block", reason, ref } });

  // Unstaged first, and cleaned last, so that it is HEAD's .gitignore that says which files are spared.
  await repository.direct.git(["read-tree", "--reset", "HEAD"]);
  await repository.direct.git(["reset", "--hard", "--quiet"]);
  await repository.direct.git(["clean", "-d", "--force", "--quiet"]);
  discardHandover(feature);
  restoreRecords(feature, work);

  // The halt and the findings were about code that is no longer on the branch.
  await haltFile(repository).update((halt) =>
    halt.halted ? liftHalt(halt, `The loop set ${work.key} aside.`, now()) : { ...halt, blocked: [] },
  );
  await reviewHistoryFile(repository).update(() => work.review);
  forgetAttempts(repository);

  const blockedReason = maskSecrets(
    `${clip(squeeze(reason.replace(/^- /gm, "")), LONGEST_REASON).replace(/\.$/, "")}.${ref ? ` Its work is kept at ${ref}.` : ""}`,
  );
  await noteProgress(feature, item, "It was blocked.", blockedReason, lessons);
  await updateItem(feature, work.id, { status: "blocked", blockedReason });
  await journal.save(undefined);
  return blockedReason;
}

/** The ref is named after the tree, so that a later attempt never replaces an earlier one. */
async function saveToSideRef({ repository }: LoopContext, { key, commit }: ItemInProgress): Promise<string> {
  const tree = await snapshotWorkingTree(repository);
  await keepSnapshot(repository, tree);
  const ref = `refs/proofmark/blocked/${key}-${tree.slice(0, 7)}`;
  const made = await repository.direct.gitText([
    "commit-tree",
    "-p",
    commit,
    "-m",
    `Blocked work on ${key}`,
    tree,
  ]);
  await repository.direct.git(["update-ref", ref, made]);
  return ref;
}
