// Tells the repair of a faulty test from an edit that gives in to faulty code.
import { distance } from "fastest-levenshtein";
import { subtract } from "../../../core/lists.ts";
import { anyOf, wordSet } from "../../../core/patterns.ts";
import { isCommentLine } from "../../../languages/blocks.ts";
import { namesWhatIsMissing } from "../../../testing/missing-names.ts";
import type { Diff } from "./edits.ts";
import type { OldTest } from "./old-test.ts";
import { WRONG_ARGUMENTS, wordsOf } from "./source-diff.ts";

const LACKS_RESOURCE = anyOf(
  /\b(ENOENT|EACCES|EADDRINUSE|ECONNREFUSED|ENOTFOUND|EAI_AGAIN)\b|[Nn]o such file or directory/,
  /\b(FileNotFound|Permission|Connection\w*|URL)Error\b/,
);
const WAITS = wordSet("async await");
const KEYWORDS = wordSet("async await const let var def fn func function new self t test it import from");
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;
/** The fixed start of the message of an error that the code raises on purpose. */
const REFUSAL = /(?<=\b(?:raise|throw)\b[^"'`\n]{0,80}["'`])[^"'`${\n]{3,}/g;
const PARAMETERS = /(?<=\bdef \w+\()[^)]*/g;
const ACTS = /\w\(|[\w\]] = /;

/** Whether the test failed before it could judge a result: on a wrong name or call, or for want of a file. */
export function gaveNoVerdict({ result: { message = "" } }: OldTest): boolean {
  return namesWhatIsMissing(message) || WRONG_ARGUMENTS.test(message) || LACKS_RESOURCE.test(message);
}

/** Whether the edit leaves alone what the test asks of the code. `source` is the text of that code. */
export function isRepair(test: OldTest, source: string): boolean {
  const edit = {
    removed: test.edit.removed.filter(isCode),
    added: test.edit.added.filter(isCode),
  };
  // The source is the authority on its names, but the misspelling may well be in one of its texts.
  const known = new Set(wordsOf([test.texts.before, source.replace(STRING, " ")]));
  return (
    gaveNoVerdict(test) ||
    correctsSlips(edit, known, source) ||
    onlyAddsSetUp(edit, test.code) ||
    (wasRefused(test, source) && onlyRepunctuates(edit))
  );
}

const isCode = (line: string): boolean => line.trim() !== "" && !isCommentLine(line);

/**
 * A forgotten `await`, a misspelling of a word that the test or the source spells rightly elsewhere, or a keyword
 * argument that was taken for its look-alike.
 */
function correctsSlips({ removed, added }: Diff, known: ReadonlySet<string>, source: string): boolean {
  const partsOf = (lines: string[]): string[] => lines.join("\n").match(/[\p{L}\p{N}_$]+|\S/gu) ?? [];
  const [before, after] = [partsOf(removed), partsOf(added)];
  if (subtract(before, after, String).some((part) => WAITS.has(part))) return false;
  const [old = [], now = []] = [before, after].map((parts) => parts.filter((part) => !WAITS.has(part)));
  const isCorrected = (part: string, at: number): boolean => {
    const successor = now[at] ?? "";
    if (part === successor || (known.has(successor) && isMisspelling(part, successor))) return true;
    const isKeyword = /^[(,] \w+ = [^=]/.test(old.slice(at - 1, at + 3).join(" "));
    return isKeyword && areLookAlikes(part, successor, source);
  };
  return before.join() !== after.join() && old.length === now.length && old.every(isCorrected);
}

/** Whether one function takes both, and they are a letter apart, as `doc_id` and `doc_ids` are. */
function areLookAlikes(name: string, other: string, source: string): boolean {
  const signatures = (source.match(PARAMETERS) ?? []).map((list): string[] => list.match(/\w+/g) ?? []);
  return (
    Math.min(name.length, other.length) >= 4 &&
    distance(name, other) === 1 &&
    signatures.some((names) => names.includes(name) && names.includes(other))
  );
}

/** Another case or another ending may be just what the code gets wrong. */
function isMisspelling(word: string, right: string): boolean {
  const [a, b] = [word.toLowerCase(), right.toLowerCase()];
  const isSwap = [...a].sort().join() === [...b].sort().join();
  return (
    [a, b].every((text) => /^[a-z_]{4,}$/.test(text)) &&
    !a.startsWith(b) &&
    !b.startsWith(a) &&
    distance(a, b) <= (isSwap ? 2 : 1)
  );
}

/** Whether the code turned the test's input down, as a check of its arguments does. */
function wasRefused({ result: { message = "" } }: OldTest, source: string): boolean {
  const [headline = ""] = message.split("\n");
  return !/assert/i.test(headline) && (source.match(REFUSAL) ?? []).some((text) => headline.includes(text));
}

/** One sign put in the place of another, as in an address that lacked its "@". */
function onlyRepunctuates({ removed, added }: Diff): boolean {
  const [old, now] = [removed.join("\n"), added.join("\n")];
  return (
    old.length === now.length && distance(old, now) === 1 && `${wordsOf(removed)}` === `${wordsOf(added)}`
  );
}

/** New statements that touch nothing which the test names, such as one that fixes the clock. */
function onlyAddsSetUp({ removed, added }: Diff, code: string): boolean {
  const [, ...body] = code.split("\n");
  const named = new Set(wordsOf(body).filter((word) => !KEYWORDS.has(word) && !/^\d/.test(word)));
  return (
    named.size > 0 &&
    removed.length === 0 &&
    added.some((line) => ACTS.test(line)) &&
    !wordsOf(added).some((word) => named.has(word))
  );
}
