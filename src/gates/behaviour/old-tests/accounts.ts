// What in a change accounts for the edit to an old test.
import { posix } from "node:path";
import { claimOf } from "../../../core/behaviour/claim.ts";
import type { Change } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { stemsIn } from "../../../core/words.ts";
import { roleOf } from "../../../languages/roles.ts";
import { type Diff, diffOf } from "./edits.ts";
import type { OldTest } from "./old-test.ts";
import { type SourceDiff, wordsOf } from "./source-diff.ts";

export interface Accounts {
  /** The test's texts or field names change as the source's do. */
  byWording: boolean;
  /** A number or a sign changes in the same way in both. */
  byValue: boolean;
  /** The intent speaks of what the test is about. */
  byIntent: boolean;
  byDocumentation: boolean;
  /** The intent or the documentation says that what the test is about was taken away. */
  isRemoval: boolean;
  /** What the test newly expects that is a sure sign of a fault, such as "NaN". */
  garbage?: string;
}

const REMOVAL = /\b(remov|drop|delet|deprecat|retir|revert|undo|no longer|get rid of)/i;
const GARBAGE = /\bNaN\b|\bundefined\b|\[object Object\]/g;
const STRING_OR_KEY =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|\/(?:[^/\\\s]|\\.)(?:[^/\\]|\\.)*\/|\w+(?=:|=\S)/g;
const LOOKS_LIKE_CODE = /\w\(|[;{,]$/;
const CONSTANT = /^(true|false|null|none|nil)$/i;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|requirements[^/]*\.txt|go\.mod|Cargo\.toml|pom\.xml)$/;

const isNumber = (word: string): boolean => /^\d/.test(word);

export function accountsFor(test: OldTest, source: SourceDiff, { intent, files }: Change): Accounts {
  const { edit } = test;
  const [oldTexts, newTexts] = [edit.removed.flatMap(textsIn), edit.added.flatMap(textsIn)];
  const isWording = (word: string): boolean => /\p{L}/u.test(word) && !CONSTANT.test(word);
  const [left, came] = wordsThatDiffer({ removed: oldTexts, added: newTexts });
  const [allLeft, allCame] = wordsThatDiffer(edit);

  const documentation = files
    .filter(({ path }) => roleOf(path) === "docs")
    .flatMap((file) => {
      const { removed, added } = diffOf(file, "all");
      // Prose that only goes says as much as prose that comes: a feature is no longer described.
      return added.length > 0 ? added : removed.map((line) => `Removed: ${line}`);
    })
    .filter((line) => claimOf(line) !== "keeps");
  const speaksOfTest = mentionOf(test, source, came);
  const related = documentation.filter(speaksOfTest);
  return {
    byWording:
      came.some((word) => isWording(word) && source.gained.has(word)) ||
      left.some((word) => isWording(word) && source.lost.has(word)),
    byValue:
      (allLeft.some((word) => isNumber(word) && source.lost.has(word)) &&
        allCame.some((word) => isNumber(word) && source.gained.has(word))) ||
      isMadeInSource(edit, source),
    // To ask that a test should pass is not to ask that it should expect something else.
    byIntent: intent.split(/\n|(?<=[.!?]) /).some((said) => !/\btests?\b/i.test(said) && speaksOfTest(said)),
    byDocumentation: related.length > 0,
    isRemoval: REMOVAL.test(intent) || related.some((line) => REMOVAL.test(line)),
    garbage: newGarbageIn(edit, source),
  };
}

/** Old tests run with the new dependencies, which may be what they fail on. */
export function changesDependencies({ files }: Change): boolean {
  const namesVersion = (line: string): boolean => /\d\.\d/.test(line) && !/^\W*version\b/.test(line);
  return files.some(
    (file) =>
      file.before &&
      (roleOf(file.path) === "lock" || MANIFEST.test(file.path)) &&
      diffOf(file, "all").removed.some(namesVersion),
  );
}

/** The strings, patterns and keys of a line of code, or else the whole of a line of output. */
function textsIn(line: string): string[] {
  return LOOKS_LIKE_CODE.test(line) ? (line.match(STRING_OR_KEY) ?? []) : [line];
}

function wordsThatDiffer({ removed, added }: Diff): [left: string[], came: string[]] {
  const [old, now] = [wordsOf(removed), wordsOf(added)];
  return [subtract(old, now, String), subtract(now, old, String)];
}

/**
 * Tells whether prose names the test, what it calls, what it newly expects, a changed file or a new number
 * in it.
 */
function mentionOf(
  { result, code }: OldTest,
  source: SourceDiff,
  came: string[],
): (prose: string) => boolean {
  const topics = stemsIn(
    [
      result.name,
      ...(code.match(/[\w$]+(?=\()/g) ?? []),
      ...came,
      ...source.files.map(({ path }) =>
        posix.parse(path).name.replace(/^(index|main|lib|mod|__init__)$/, ""),
      ),
    ].join(" "),
  );
  const meets = (a: string, b: string): boolean => a === b || (a.length > 3 && b.startsWith(a));
  return (prose) =>
    stemsIn(prose).some((stem) => topics.some((topic) => meets(topic, stem))) ||
    wordsOf([prose]).some((word) => isNumber(word) && word.length > 1 && source.gained.has(word));
}

/** Whether a text of the source has the same punctuation or spacing replaced as a text of the test. */
function isMadeInSource(edit: Diff, { diffs }: SourceDiff): boolean {
  const made = new Set(diffs.flatMap(replacedSignsIn));
  return replacedSignsIn(edit).some((replacement) => made.has(replacement));
}

/** For each line in whose texts only signs changed, those that went and those that came. */
function replacedSignsIn({ removed, added }: Diff): string[] {
  const onlyIn = (own: string, other: string): string =>
    [...new Set(subtract([...own], [...other], String))].sort().join("");
  return removed.slice(0, added.length).flatMap((line, index) => {
    const [old, now] = [textsIn(line).join(""), textsIn(added[index] ?? "").join("")];
    const replacement = [onlyIn(old, now), onlyIn(now, old)];
    return /^[^\p{L}\p{N}]+$/u.test(replacement.join("")) ? JSON.stringify(replacement) : [];
  });
}

/** A bare `undefined` is an ordinary result, and so is what the source now spells out. */
function newGarbageIn({ removed, added }: Diff, source: SourceDiff): string | undefined {
  const garbageIn = (lines: readonly string[]): string[] =>
    lines
      .flatMap((line) => (line.includes("NaN") ? [line] : textsIn(line)))
      .join("\n")
      .match(GARBAGE) ?? [];
  return subtract(garbageIn(added), garbageIn(removed), String).find((word) => !source.gained.has(word));
}
