import { posix } from "node:path";
import type { ChangedFile } from "../../core/change.ts";
import { linesAt } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { wordSet } from "../../core/patterns.ts";
import { linesOf } from "../../core/text.ts";
import { isSource } from "../scan.ts";

/** Words that any intent or any code may hold, and so tie nothing together. */
const COMMON =
  wordSet(`the and for with from that this when not are was use add fix new now can all any out src lib app index main test
  import export const let var def func function class return public private static void self else true false null
  none string type async await`);

/**
 * Source files that share no word with the stated intent, nor with a changed file that does. Silent unless the
 * intent is plainly about most of the change, as a vague one would make every file look foreign.
 */
export function unrelatedFiles(files: readonly ChangedFile[], intent: string): Observation[] {
  const stated = wordsIn(intent);
  if (stated.size === 0) return [];
  const sources = files.filter(isSource).map((file) => ({ file, words: wordsOfEdit(file) }));
  const isAbout = (words: Set<string>, others: Set<string>): boolean =>
    [...words].some((word) => others.has(word));
  const related = sources.filter(({ words }) => isAbout(words, stated));
  if (related.length * 2 < sources.length) return [];

  const reached = new Set(related.flatMap(({ words }) => [...words]));
  return sources
    .filter(({ words }) => !isAbout(words, reached))
    .map(({ file }) => ({
      rule: "foreign-file",
      file: file.path,
      line: 0,
      severity: "P3",
      blocks: "never",
      confidence: 0.5,
      issue: "This edit shares no name with the stated intent, or with the edits that serve it.",
      suggestion: "Commit it on its own, or say in the intent why it belongs.",
    }));
}

function wordsOfEdit({ path, before, after, hunks }: ChangedFile): Set<string> {
  const [was, is] = [linesOf(before?.text ?? ""), linesOf(after?.text ?? "")];
  const edited = hunks.flatMap(({ removed, added }) => [linesAt(was, removed), linesAt(is, added)]);
  return wordsIn(`${posix.dirname(path)} ${posix.parse(path).name} ${edited.flat().join(" ")}`);
}

/** The parts of names, in lower case and cut short, so that "Coupons" meets "applyCoupon". */
function wordsIn(text: string): Set<string> {
  const words = (text.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const telling = words.filter((word) => word.length > 2 && !COMMON.has(word));
  return new Set(telling.map((word) => word.replace(/s$/, "").slice(0, 6)));
}
