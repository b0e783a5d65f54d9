// Reads what a test expected, and what it got, from the message of its failure.
import type { Witness } from "../../../core/behaviour/witness.ts";
import { clip, squeeze } from "../../../core/text.ts";
import { argumentsComparedIn, operandsIn, type Values, withoutTraceback } from "./python-failure.ts";

const LONGEST_VALUE = 200;
const STACK = /^\s+at .*(\n|$)/gm;
/** What a Rust test printed before it panicked, and the line that says where it did. */
const BEFORE_PANIC = /^[\s\S]*?^thread '.*' panicked at .*:\n/m;
/** Rust's `assert!` quotes its code, and `assert_ne!` shows one value twice. */
const NO_VALUES = /^assertion (failed: (?!`\(left ==|.*\bexpected:)|`left != right`)/;
/** The heading of a listing of differences. It says which sign marks the expected lines. */
const LISTING =
  /^\s*(?:\+ actual - expected|- Expected|- Snapshot|--- Expected|(?<reversed>\+ expected - actual)).*\n/m;
const LISTING_HEADING = /^[+-]+ (Received|Actual|Expected)\b/;

/** Forms that say which value is which. */
const LABELLED = [
  // Jest, tape, testify, RSpec and Minitest.
  /^\s*expected ?: *(?<expected>.+)\n+\s*(?:received|actual|got) *: *(?<got>.+)/im,
  // Assertions of a project's own making.
  /\bactual: `(?<got>[^`]*)`, expected: `(?<expected>[^`]*)`/,
  // Python's doctest.
  /^Expected:\n(?<expected>(?: +.*\n)+)Got:\n(?<got>(?: +.*\n?)+)/m,
  // pytest.raises.
  /^\s*(?:Expected regex|Regex): (?<expected>.+)\n\s*(?:Actual message|Input): (?<got>.+)/m,
  // JUnit, PHPUnit, then Chai and Vitest.
  /expected: ?<(?<expected>.*)> but was: ?<(?<got>.*)>/,
  /asserting that (?<got>.+) (?:matches expected|is identical to) (?<expected>.+)\./,
  /\bexpected (?<got>.+?) to (?:be|(?:deeply |strictly )?equal) (?<expected>.+?)(?: \/\/.*)?$/m,
];
/** Go has only conventions. */
const GO_STYLE = [
  /(?:\bgot:?| =) (?<got>.+?)[,;]? (?:want(?:ed)?|expected):? (?<expected>.+)/i,
  /\b(?:want(?:ed)?|expected):? (?<expected>.+?)[,;]? (?:but )?got:? (?<got>.+)/i,
];
/** Forms that give the two operands in the order of the assertion, which mostly has the result first. */
const ORDERED = [
  /^\s*left: `?(?<got>.+?)`?,?\n\s*right: `?(?<expected>.+?)(?:`.*)?$/m,
  /^Diff < left \/ right > :\n(?: .*\n)*<(?<got>.*)\n(?:<.*\n)*>(?<expected>.*)/m,
  // unittest and node:assert. Elsewhere in a message, a comparison is likely to be quoted source.
  /^AssertionError[^:\n]*: (?!assert )(?:\w+ differ: )?(?<got>.+) (?:!==?|==) (?<expected>.+)/m,
  /^(?!assert |\w*Error\b)(?<got>.+) (?:!=|==) (?<expected>.+)/,
  /^(?<got>\S.*) !== (?<expected>.+)/m,
];

/** `code` is the test's, in which the expected value is likely to be written out. */
export function witnessOf(name: string, message: string, code: string): Witness {
  const text = withoutTraceback(message).replace(STACK, "").replace(BEFORE_PANIC, "");
  const { expected, got } =
    (NO_VALUES.test(text) ? outcomeIn(text) : undefined) ??
    argumentsComparedIn(message) ??
    listedIn(text) ??
    firstMatch(/_test\.go:\d/.test(text) ? [...LABELLED, ...GO_STYLE] : LABELLED, text) ??
    orderedIn(text, code) ??
    outcomeIn(text);
  const show = (value: string): string => clip(squeeze(value), LONGEST_VALUE) || "nothing";
  // Where that hides the difference, the values stay whole, and a report cuts them around it.
  const [before, after] = show(expected) === show(got) ? [expected, got] : [show(expected), show(got)];
  return { call: name, before, after, source: "test" };
}

function firstMatch(forms: readonly RegExp[], text: string): Values | undefined {
  // The patterns backtrack, and a message may quote a whole file on one line.
  const opening = text.replace(/^(.{1500}).+/gm, "$1").slice(0, 4000);
  const { expected, got } = forms.map((form) => form.exec(opening)?.groups).find(Boolean) ?? {};
  return expected === undefined || got === undefined ? undefined : { expected, got };
}

function orderedIn(text: string, code: string): Values | undefined {
  const values = operandsIn(text) ?? firstMatch(ORDERED, text);
  if (!values) return undefined;
  const isWritten = (value: string): boolean => code.includes(value.replace(/^["']|["']$/g, ""));
  const isReversed = isWritten(values.got) && !isWritten(values.expected);
  return isReversed ? { expected: values.got, got: values.expected } : values;
}

function listedIn(text: string): Values | undefined {
  const heading = LISTING.exec(text);
  if (!heading) return undefined;
  const lines = text.slice(heading.index + heading[0].length).split("\n");
  const marked = (sign: string): string =>
    lines
      .filter((line) => line.startsWith(sign) && !LISTING_HEADING.test(line))
      .map((line) => line.slice(1))
      .join(" ");
  const [expected, got] = heading.groups?.reversed ? [marked("+"), marked("-")] : [marked("-"), marked("+")];
  return expected || got ? { expected, got } : undefined;
}

/** With no two values to show, the error or else the message says how it failed. */
function outcomeIn(text: string): Values {
  const error = /^.*\b\w*(Error|Exception)\b.*$(\n+Received\b.*)?/m.exec(text)?.[0];
  const [opening] = text.trim().split("\n\n");
  return { expected: "passes", got: error || opening || "fails" };
}
