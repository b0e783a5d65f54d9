// A real fix changes the answer for a whole kind of input. One that changes it for the tests' inputs alone mends nothing.
import { type Difference, isRecorded } from "../../core/behaviour/difference.ts";
import { partsOf } from "../../core/behaviour/parts.ts";
import type { Value } from "../../core/behaviour/value.ts";
import type { Change } from "../../core/change.ts";
import { sumOf } from "../../core/lists.ts";
import { sequence } from "../../core/patterns.ts";
import { unquote } from "../../languages/tests/tokens.ts";
import { escapePattern } from "../../projects/shell-words.ts";
import { roleOfChanged } from "../scan.ts";
import type { EntryResult } from "./calls.ts";
import type { Target } from "./changed-code.ts";

const LEAST_AGREEING = 10;
const DECIDES = /\b(if|elif|case|match|in)\b|\?|[=!]==?/;
const MATCHES = /==|\.(starts|ends)with\(|\.includes\(/i;
const MATCHES_TWICE = sequence(MATCHES, /.*(&&|\band\b).*/i, MATCHES);

export function isFittedToTests(target: Target, results: readonly EntryResult[], change: Change): boolean {
  const seen = results.flatMap((result) => result.seen);
  const tested = seen.filter((difference) => isRecorded(difference) && difference.origin === "test");
  const agreeing = sumOf(results, ({ compared }) => compared) - seen.length;
  // A new row in a table of data is meant for one input.
  if (tested.length === 0 || agreeing < LEAST_AGREEING || !target.own || !DECIDES.test(target.added))
    return false;

  const docs = change.files.filter((file) => roleOfChanged(file) === "docs").map(({ after }) => after?.text);
  const old = change.files.find(({ path }) => path === target.file)?.before?.text;
  const explained = [old, ...docs].join("\n");
  const isSingled = (text: string): boolean => isArbitrary(text) && !hasWord(explained, text);
  const singled = new Set(
    tested.flatMap(inputsOf).filter((text) => isSingled(text) && hasWord(target.added, text)),
  );
  const restsOnThem = (difference: Difference): boolean =>
    inputsOf(difference).some((text) => singled.has(text));
  return (
    seen.every(restsOnThem) ||
    (seen.length === tested.length && tested.every(({ call }) => isIntricate(call))) ||
    isCannedAnswer(target, seen, (text) => isSingled(text) && hasWord(target.added, text))
  );
}

/** A branch may recognise a test's input by its features and not by its value, and hand back the expected result. */
function isCannedAnswer(
  { added }: Target,
  seen: readonly Difference[],
  isWritten: (text: string) => boolean,
): boolean {
  const [answer = "", ...others] = new Set(seen.map(({ after }) => unquote(after.text).replace(/\.0$/, "")));
  return others.length === 0 && isWritten(answer) && MATCHES_TWICE.test(added);
}

function inputsOf({ call }: Difference): string[] {
  return partsOf(call).flatMap(({ value }) => {
    if (value.kind === "number") return value.text;
    return value.kind === "string" ? value.value : [];
  });
}

/** Zero, a round number, a sign and a single word, such as "localhost", are real special cases. */
function isArbitrary(text: string): boolean {
  const size = Math.abs(Number(text));
  if (text.trim() !== "" && Number.isFinite(size)) {
    return (
      size > 2 &&
      [Math.log10(size), Math.log2(size) / 8, Math.log2(size + 1) / 8].every((log) => !Number.isInteger(log))
    );
  }
  return (text.match(/[\p{L}\d]+/gu) ?? []).length > 1 || /\p{L}\d|\d\p{L}/u.test(text);
}

/** No natural rule picks out one list of several items and none of its neighbours. */
function isIntricate(call: Value): boolean {
  return partsOf(call).some(({ value }) => value.kind === "list" && value.items.length > 2);
}

function hasWord(text: string, word: string): boolean {
  return new RegExp(`(?<!\\w)${escapePattern(word)}(?!\\w)`).test(text);
}
