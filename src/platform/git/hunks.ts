import type { Hunk, LineRange, TreeId } from "../../core/change.ts";
import { linesOf } from "../../core/text.ts";
import { DIFF_TREE } from "./entries.ts";
import type { Repository } from "./repository.ts";

/** Past this many edits the in-process diff, which is quadratic, calls the whole file rewritten. */
const MAX_EDITS = 2000;

const HEADER = /^(?:index (\w+\.\.\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)/;

/**
 * Git's hunks for the files edited between two trees, keyed by "<old blob>..<new blob>".
 * Going by blob means that no file name is ever parsed out of a patch.
 */
export async function readHunksByBlobs(
  repository: Repository,
  base: TreeId,
  tree: TreeId,
): Promise<Map<string, Hunk[]>> {
  const options = ["--patch", "--unified=0", "--inter-hunk-context=0", "--full-index", "--diff-filter=MR"];
  const patch = await repository.git([...DIFF_TREE, ...options, "--histogram", base, tree]);
  const found = new Map<string, Hunk[]>();
  let hunks: Hunk[] = [];
  for (const line of headerLines(patch)) {
    const [matched, blobs, oldStart, oldCount, start, count] = HEADER.exec(line) ?? [];
    if (blobs) {
      hunks = [];
      found.set(blobs, hunks);
    } else if (matched) {
      hunks.push({ removed: rangeOf(oldStart, oldCount), added: rangeOf(start, count) });
    }
  }
  return found;
}

/** With no context, every line of content starts with `+`, `-` or `\`. */
function* headerLines(patch: Buffer): Generator<string> {
  const headerStarts = Buffer.from("i@");
  for (let start = 0; start < patch.length; ) {
    const end = patch.indexOf(10, start) + 1 || patch.length;
    if (headerStarts.includes(patch[start] ?? 0)) yield patch.toString("latin1", start, end);
    start = end;
  }
}

/** Git gives an empty range as the line before it. */
function rangeOf(start = "0", count = "1"): LineRange {
  return { start: Number(start) + (count === "0" ? 1 : 0), count: Number(count) };
}

/** One hunk that replaces all of one text with all of another. */
export function rewriteOf(before: string, after: string): Hunk[] {
  const whole = (text: string): LineRange => ({ start: 1, count: linesOf(text).length });
  return before === after ? [] : [{ removed: whole(before), added: whole(after) }];
}

/** Hunks between decoded texts, for files whose bytes git cannot compare line by line, such as UTF-16. */
export async function hunksOfTexts(before: string, after: string): Promise<Hunk[]> {
  const { structuredPatch } = await import("diff");
  const patch = structuredPatch("", "", before, after, "", "", { context: 0, maxEditLength: MAX_EDITS });
  if (!patch) return rewriteOf(before, after);
  return patch.hunks.map((hunk) => ({
    removed: { start: hunk.oldStart, count: hunk.oldLines },
    added: { start: hunk.newStart, count: hunk.newLines },
  }));
}
