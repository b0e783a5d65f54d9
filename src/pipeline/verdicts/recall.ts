import { UsageError } from "../../core/errors.ts";
import { listSome } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { codeTree, snapshotWorkingCode } from "../../platform/git/code-tree.ts";
import { listChangedEntries } from "../../platform/git/entries.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { formatOf } from "../../reports/formats.ts";
import { readVerdictFile } from "./file.ts";
import { findLastRun } from "./last-run.ts";

const RUN_AGAIN = 'Run "proofmark" for a fresh verdict.';

export async function readLastRun(repository: Repository): Promise<Verdict> {
  const file = findLastRun(repository);
  if (!file) {
    throw new UsageError(
      "This worktree has no run to report.",
      'Run "proofmark" first, or name a file that "--format json" wrote.',
    );
  }
  return readVerdictFile(file, RUN_AGAIN);
}

/** A sentence for the reader, if the working tree is not the one that was judged. */
export async function describeDrift(
  repository: Repository,
  { change }: Verdict,
): Promise<string | undefined> {
  const now = await snapshotWorkingCode(repository);
  if (now === change.tree) return undefined;
  if ((await repository.tryGit(["cat-file", "-e", change.tree])).code !== 0) {
    return `The working tree has moved on since this run. ${RUN_AGAIN}`;
  }
  const entries = await listChangedEntries(repository, await codeTree(repository, change.tree), now);
  // A new file with a report's name is most likely one, perhaps the very one that the shell is writing.
  const files = entries.filter(({ path, before }) => before || !formatOf(path)).map(({ path }) => path);
  if (files.length === 0) return undefined;
  return `The working tree has moved on from what this run judged, in ${listSome(files)}. ${RUN_AGAIN}`;
}
