import { reviewFile } from "../../gates/review/state.ts";
import { forgetAttempts } from "../../pipeline/attempts.ts";
import { branchOf } from "../../platform/git/branch.ts";
import { snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import type { Item } from "../backlog.ts";
import { now } from "../formats.ts";
import { itemKey, trailerFor } from "../item-commits.ts";
import { attemptItem, isUntouched } from "./attempt.ts";
import { commit } from "./commit.ts";
import type { Work } from "./journal.ts";
import { headOf, refuseUncommitted } from "./preconditions.ts";
import { readRecords, restoreRecords, updateItem } from "./records.ts";
import type { Pause, Session } from "./session.ts";
import { setAside } from "./set-aside.ts";

export type Turn =
  | { kind: "settled" }
  | { kind: "again"; work: Work }
  /** The builder broke down twice and wrote nothing, which says nothing about the item. */
  | { kind: "passed-over"; reason: string }
  | Pause;

/** One iteration: begins an item, or goes on with `resumed`. */
export async function iterate(session: Session, item: Item, resumed: Work | undefined): Promise<Turn> {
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
    await complete(session, item, work, outcome.tree);
    say("done.");
    return { kind: "settled" };
  }
  if (outcome.kind === "setback" && work.setback === undefined) {
    const again: Work = { ...work, step: { kind: "build" }, setback: outcome.reason, records: undefined };
    await journal.save(again);
    say(outcome.reason);
    return { kind: "again", work: again };
  }
  if (outcome.kind === "setback" && (await isUntouched(session, work))) {
    await journal.save(undefined);
    return { kind: "passed-over", reason: outcome.reason };
  }
  say(`blocked. ${await setAside(session, work, outcome.reason)}`);
  return { kind: "settled" };
}

async function begin({ feature, repository }: Session, { id }: Item): Promise<Work> {
  await refuseUncommitted(feature);
  await forgetAttempts(repository);
  const head = await headOf(repository);
  return {
    key: itemKey(feature, id),
    id,
    branch: branchOf(repository),
    commit: head.id,
    base: head.tree,
    start: await snapshotWorkingTree(repository),
    step: { kind: "build" },
    review: reviewFile(repository).read(),
  };
}

async function complete(session: Session, { id, title }: Item, work: Work, tree: string): Promise<void> {
  const { feature, repository, journal } = session;
  await updateItem(feature, id, { status: "done", completedAt: now(), blockedReason: undefined });
  try {
    await commit(session, tree, title, trailerFor(feature, id));
  } catch (error) {
    // An item is not done until its commit is made.
    if ((await headOf(repository)).id === work.commit) restoreRecords(feature, work);
    throw error;
  }
  await journal.save(undefined);
}
