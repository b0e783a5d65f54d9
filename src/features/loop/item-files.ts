// Tells the files of the item in hand from those that someone else changed while the loop was stopped.
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { listSome } from "../../core/text.ts";
import { editsBetween } from "../../operations/fix/attempt.ts";
import { codeTree, snapshotWorkingCode } from "../../platform/git/code-tree.ts";
import { stampOf } from "../../platform/stamps.ts";
import { repoPath } from "../files.ts";
import { handoverFileOf, readHandover } from "./handover.ts";
import type { ItemInProgress } from "./journal.ts";
import type { LoopContext } from "./loop-context.ts";
import { recordPaths } from "./records.ts";

const MOST_LISTED = 20;

/** What differs from the tree that the item began on, without the loop's own records. */
export async function listEditedFiles(
  { feature, repository }: LoopContext,
  { start }: ItemInProgress,
): Promise<string[]> {
  const [before, now] = await Promise.all([codeTree(repository, start), snapshotWorkingCode(repository)]);
  const records = recordPaths(feature);
  return (await editsBetween(repository, before, now))
    .map((edit) => edit.path)
    .filter((file) => !records.includes(file));
}

/** Runs a builder, and takes each file that is written meanwhile for the item's, even if the run is interrupted. */
export async function trackingEdits<T>(
  session: LoopContext,
  work: ItemInProgress,
  run: () => Promise<T>,
): Promise<T> {
  const stamp = (file: string): string => stampOf(path.join(session.repository.root, file));
  const before = new Map((await listEditedFiles(session, work)).map((file) => [file, stamp(file)]));
  try {
    return await run();
  } finally {
    const written = (await listEditedFiles(session, work)).filter((file) => before.get(file) !== stamp(file));
    work.files = [...new Set([...(work.files ?? before.keys()), ...written])];
    await session.journal.save(work);
  }
}

/** A file that no builder wrote or claims must be neither committed with the item nor set aside with it. */
export async function refuseStrayFiles(session: LoopContext, work: ItemInProgress): Promise<void> {
  const { feature, repository } = session;
  const { files } = work;
  if (!files) return;
  const claimed = (readHandover(feature)?.files ?? []).map((file) =>
    repoPath(session, path.resolve(repository.root, file)),
  );
  const strays = (await listEditedFiles(session, work)).filter(
    (file) => ![...files, ...claimed].includes(file),
  );
  if (strays.length === 0) return;
  await session.journal.save({ ...work, records: undefined });
  throw new UsageError(
    `Item ${work.id} has no claim to ${listSome(strays, MOST_LISTED)}, which changed while the loop was stopped.`,
    `List what belongs to the item under "files" in ${repoPath(session, handoverFileOf(feature))}. ` +
      "Stash the rest, or name it in .git/info/exclude, and run this again.",
  );
}
