import type { Change, ChangedFile } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { linesOf } from "../../../core/text.ts";
import { listCommitsTouching, readLinesAddedBy } from "../../../platform/git/additions.ts";
import type { Repository } from "../../../platform/git/repository.ts";
import { isSource } from "../../scan.ts";

const MOST_COMMITS = 10;

/**
 * Whether all that a test file loses came with one recent commit, whose source the change takes back too.
 * The history is asked, since a revert that is not yet committed has no message.
 */
export async function undoesCommit(
  tests: ChangedFile,
  change: Change,
  repository: Repository,
): Promise<boolean> {
  const sources = change.files.filter(isSource);
  const [lostTests, lostSource] = [linesLost(tests), sources.flatMap(linesLost)];
  if (lostTests.length === 0 || lostSource.length === 0) return false;
  const path = basePathOf(tests);
  for (const commit of await listCommitsTouching(repository, path, MOST_COMMITS)) {
    if (!isAmong(lostTests, await readLinesAddedBy(repository, commit, [path]))) continue;
    if (isAmong(await readLinesAddedBy(repository, commit, sources.map(basePathOf)), lostSource)) return true;
  }
  return false;
}

const basePathOf = ({ path, before }: ChangedFile): string => before?.path ?? path;

function linesLost({ before, after }: ChangedFile): string[] {
  return subtract(linesOf(before?.text ?? ""), linesOf(after?.text ?? ""), (line) => line.trim());
}

/** Lines with no word, such as closing brackets, fall on either side of a hunk by chance. */
function isAmong(some: readonly string[], all: readonly string[]): boolean {
  const known = new Set(all.map((line) => line.trim()));
  const telling = some.filter((line) => /\w/.test(line));
  return telling.length > 0 && telling.every((line) => known.has(line.trim()));
}
