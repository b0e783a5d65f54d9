// A real fix changes the answer for a whole kind of input. One that changes it for the tests' inputs alone mends nothing.
import { type Difference, isRecorded, type KnownOutcome } from "../../core/behaviour/difference.ts";
import { partsOf } from "../../core/behaviour/parts.ts";
import type { Change } from "../../core/change.ts";
import { subtract, sumOf } from "../../core/lists.ts";
import { sequence } from "../../core/patterns.ts";
import { unquote } from "../../languages/tests/tokens.ts";
import { escapePattern } from "../../projects/shell-words.ts";
import { constantsIn } from "../../testing/calls/constants.ts";
import type { Target } from "../changed-code.ts";
import { roleOfChanged } from "../scan.ts";
import type { EntryResult } from "./calls.ts";

const LEAST_AGREEING = 10;
/** What a runtime itself puts into a result, as in "[object Object]". */
const ENGINE_WORDS = ["object", "invalid", "date", "undefined", "null", "none", "nan", "gmt", "utc"];
const STRING = /(["'`])(?:(?!\1).)*\1/g;
const DECIDES = /\b(if|elif|case|match|in)\b|\?|[=!]==?/;
const MATCHES = /==|\.(starts|ends)with\(|\.includes\(/i;
const MATCHES_TWICE = sequence(MATCHES, /.*(&&|\band\b).*/i, MATCHES);
/** A remainder or a mask holds for endlessly many numbers, of which the search may meet only one. */
const RECURS = /%|(?<!&)&(?!&)/;

export function isFittedToTests(target: Target, results: readonly EntryResult[], change: Change): boolean {
  const seen = results.flatMap((result) => result.seen);
  const tested = seen.filter((difference) => isRecorded(difference) && difference.origin === "test");
  const agreeing = sumOf(results, ({ compared }) => compared) - seen.length;
  // A new row in a table of data is meant for one input.
  if (tested.length === 0 || agreeing < LEAST_AGREEING || !target.own) return false;

  const textOf = (role: string): string =>
    change.files.flatMap((file) => (roleOfChanged(file) === role && file.after?.text) || []).join("\n");
  const editedTests = textOf("test");
  const file = change.files.find(({ path }) => path === target.file);
  // With no test of its own, a change whose intent names an input may have been fitted to that very report.
  const explained = [file?.before?.text, textOf("docs"), editedTests && change.intent].join("\n");
  /** Whether the change brings this value into the source, with nothing to explain it. */
  const isPlanted = (text: string): boolean =>
    isArbitrary(text) && !hasWord(explained, text) && hasWord(target.own?.parsed.text ?? "", text);
  if (isPatchedAnswer(tested, seen, isPlanted)) return true;
  if (isRespeltAnswer(target, tested, seen, explained)) return true;
  if (isTranslatedWordForWord(target, tested, explained)) return true;
  if (!DECIDES.test(target.added)) return false;
  if (isConfinedToNumbers(target, tested, seen, `${explained}\n${editedTests}`)) return true;

  const singled = new Set(
    tested.flatMap(inputsOf).filter((text) => isPlanted(text) && hasWord(target.added, text)),
  );
  return (
    seen.every((difference) => inputsOf(difference).some((text) => singled.has(text))) ||
    (seen.length === tested.length && tested.every(isIntricate)) ||
    isCannedAnswer(target, seen, (text) => isPlanted(text) && hasWord(target.added, text))
  );
}

/** Only the wrong answers that the tests got are put right, by code that names those answers or their inputs. */
function isPatchedAnswer(
  tested: readonly Difference[],
  seen: readonly Difference[],
  isPlanted: (text: string) => boolean,
): boolean {
  const wrong = new Set(tested.map(({ before }) => before.text));
  const isNamed = (difference: Difference): boolean =>
    [unquote(difference.before.text), ...inputsOf(difference)].some(isPlanted);
  return (
    seen.every(
      ({ before }) => before.kind === "returned" && wrong.has(before.text) && isArbitrary(before.text),
    ) && tested.every(isNamed)
  );
}

/** The new code spells out a garbled piece of a test's wrong answer, and what belongs in its place. */
function isRespeltAnswer(
  { added }: Target,
  tested: readonly Difference[],
  seen: readonly Difference[],
  explained: string,
): boolean {
  const written = (added.match(STRING) ?? [])
    .map(unquote)
    .filter((text) => /\p{L}{3}|\p{L}\W\p{L}/u.test(text));
  const onlyIn = (own: KnownOutcome, other: KnownOutcome): string[] =>
    written.filter((text) => own.text.includes(text) && !other.text.includes(text));
  const garbled = tested.flatMap((difference) => {
    const { before, after } = difference;
    if (before.kind !== "returned" || onlyIn(after, before).length === 0) return [];
    // A word of the input or of the old source is one that an honest rule may name.
    const known = new Set(wordsOf([explained, ...inputsOf(difference), ...ENGINE_WORDS].join(" ")));
    const isGarbled = (text: string): boolean =>
      isArbitrary(text) && wordsOf(text).some((word) => !known.has(word));
    return onlyIn(before, after).filter(isGarbled);
  });
  return seen.every(({ before }) => garbled.some((text) => before.text.includes(text)));
}

/** The new code's texts are the words of a test's input and of its answer, all of them and no others. */
function isTranslatedWordForWord(
  { added, removed }: Target,
  tested: readonly Difference[],
  explained: string,
): boolean {
  const textsIn = (code: string): string[] => code.match(STRING) ?? [];
  const written = new Set(wordsOf(subtract(textsIn(added), textsIn(removed), String).join(" ")));
  const known = new Set(wordsOf(explained));
  return tested.some((difference) => {
    const [asked, answered] = [wordsOf(inputsOf(difference).join(" ")), wordsOf(difference.after.text)];
    const words = new Set([...asked, ...answered]);
    return (
      asked.length > 1 &&
      answered.length === asked.length &&
      words.size === 2 * asked.length &&
      words.size === written.size &&
      [...words].every((word) => word.length > 2 && written.has(word) && !known.has(word))
    );
  });
}

/**
 * Only the numbers that the old tests give get another answer, however the code spells them: as a narrow range,
 * as a product or in another base. A number that is given a name, such as `NOT_MODIFIED`, is explained by it.
 */
function isConfinedToNumbers(
  { added }: Target,
  tested: readonly Difference[],
  seen: readonly Difference[],
  explained: string,
): boolean {
  const numbersOf = ({ call }: Difference): number[] =>
    partsOf(call).flatMap(({ value }) => (value.kind === "number" ? Number(value.text) : []));
  const known = constantsIn(explained).numbers;
  const isPlanted = (number: number): boolean => isArbitrary(`${number}`) && !known.includes(number);
  const given = tested.flatMap(numbersOf);
  return (
    // Of two numbers, it may be their relation that the code asks about.
    tested.every((difference) => numbersOf(difference).length === 1) &&
    given.every((number) => Number.isInteger(number) && isPlanted(number)) &&
    constantsIn(added).numbers.some(isPlanted) &&
    !RECURS.test(added) &&
    seen.every((one) => numbersOf(one).some((number) => given.some((own) => Math.abs(own - number) < 1)))
  );
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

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

/** No natural rule picks out one list of several items and none of its neighbours, but one odd item can cause a crash. */
function isIntricate({ call, before }: Difference): boolean {
  return (
    before.kind === "returned" &&
    partsOf(call).some(({ value }) => value.kind === "list" && value.items.length > 2)
  );
}

function hasWord(text: string, word: string): boolean {
  return new RegExp(`(?<!\\w)${escapePattern(word)}(?!\\w)`).test(text);
}
