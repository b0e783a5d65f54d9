// When two outcomes of a call count as different, and which of many differences a person would want to see.
import type { Candidate } from "./neighbourhood.ts";
import { outlineOf } from "./outline.ts";
import type { Outcome } from "./value.ts";
import type { Witness } from "./witness.ts";

export type KnownOutcome = Exclude<Outcome, { kind: "skipped" }>;

export interface Difference extends Candidate {
  /** The call as a person would type it. */
  text: string;
  before: KnownOutcome;
  after: KnownOutcome;
}

const ENOUGH_DIFFERENCES = 4;
const NONSENSE = /\b(NaN|nan|undefined|Invalid Date)\b|\[object Object\]/;

export function isRecorded({ origin, distance }: Candidate): boolean {
  return distance === 0 && origin !== "signature";
}

export function isSameOutcome(one: Outcome | undefined, other: KnownOutcome): boolean {
  return one?.kind === other.kind && one.text === other.text && one.changed === other.changed;
}

/** How an invented input is refused is no part of what callers rely on, unless it is a crash on one side only. */
export function differ(candidate: Candidate, before: KnownOutcome, after: KnownOutcome): boolean {
  if (isSameOutcome(before, after)) return false;
  if (before.kind !== "threw" || after.kind !== "threw") return true;
  const isSameType = errorTypeOf(before) === errorTypeOf(after);
  if (isRecorded(candidate)) return !(isSameType && before.isIncidental && after.isIncidental);
  // JavaScript's crashes are shown with no message, and have the type that a deliberate refusal would have.
  const isBareCrash = ({ isIncidental, text }: KnownOutcome): boolean =>
    Boolean(isIncidental) && !text.includes(":");
  return before.isIncidental !== after.isIncidental && (!isSameType || [before, after].some(isBareCrash));
}

const errorTypeOf = ({ text }: KnownOutcome): string | undefined => text.split(":")[0];

/** Arithmetic in another order gives other last digits. */
function isRoundingOnly({ before, after }: Difference): boolean {
  const rounded = ({ text, changed }: KnownOutcome): string =>
    `${text} ${changed}`.replace(/\b\d+\.\d+/g, (numeral) =>
      String(Number(numeral.length > 15 ? Number(numeral).toPrecision(12) : numeral)),
    );
  return /\.\d{9}/.test(before.text + after.text) && rounded(before) === rounded(after);
}

/** Two results that show their callers the same, though a pattern is spelt otherwise or their inner records differ. */
function isInnerOnly({ before, after }: Difference): boolean {
  if (before.isWorkingState && after.isWorkingState) return true;
  const areResults =
    before.kind === "returned" && after.kind === "returned" && before.changed === after.changed;
  return areResults && outlineOf(before.text) === outlineOf(after.text);
}

/**
 * Whether a call that used to return now throws, with an error other than the `usual` ones that the tests' bad inputs
 * get. One of those says that the invented input is bad too, and nothing shows that it is not.
 */
export function isNewRefusal({ before, after }: Difference, usual: readonly string[]): boolean {
  // A message often goes on to quote the input.
  const gistOf = (error: string): string | undefined => /^\w+: [\p{L} ]+/u.exec(error)?.[0];
  if (before.kind !== "returned" || after.kind !== "threw") return false;
  const gist = gistOf(after.text);
  return gist === undefined || !usual.map(gistOf).includes(gist);
}

/** Whether anything suggests that the old code was not meant for this input, or that nobody would mind. */
export function isDoubtful(difference: Difference): boolean {
  const { isOdd, distance, origin, before } = difference;
  if (isRoundingOnly(difference) || isInnerOnly(difference)) return true;
  if (isRecorded(difference)) return false;
  return (
    isOdd || distance > 1 || origin === "signature" || before.kind === "threw" || NONSENSE.test(before.text)
  );
}

/** Whether more search would hardly find a clearer call: one plain edit of a real one shows it, or several others do. */
export function isClearEnough(seen: readonly Difference[]): boolean {
  const invented = seen.filter((difference) => !isRecorded(difference));
  const isPlain = ({ distance, isOdd, origin }: Difference): boolean =>
    distance === 1 && !isOdd && origin !== "signature";
  return invented.length >= ENOUGH_DIFFERENCES || invented.some(isPlain);
}

/** The clearest comes first: valid beyond doubt, with results and not errors, near a call of the tests, and short. */
export function byClarity(a: Difference, b: Difference): number {
  const [first, second] = [rankOf(a), rankOf(b)];
  return first.map((rank, at) => rank - (second[at] ?? 0)).find(Boolean) ?? 0;
}

/** A sort asks for each rank many times, and a rank may take parsing the results. */
const RANKS = new WeakMap<Difference, number[]>();

function rankOf(difference: Difference): number[] {
  const { before, after, distance, text, isOdd } = difference;
  const errors = Number(before.kind === "threw") + Number(after.kind === "threw");
  const length = text.length + after.text.length / 4;
  const rank = RANKS.get(difference) ?? [
    Number(isDoubtful(difference)),
    Number(isOdd),
    errors,
    distance,
    length,
  ];
  RANKS.set(difference, rank);
  return rank;
}

export function witnessOf(difference: Difference): Witness {
  const { text, before, after } = difference;
  const describe = ({ kind, text: result, changed }: KnownOutcome): string => {
    const effect =
      before.changed === after.changed ? "" : `, leaving ${changed ?? "its arguments as they were"}`;
    return `${kind === "threw" ? "throws " : ""}${result}${effect}`;
  };
  const source = isRecorded(difference) ? "recorded" : "invented";
  return { call: text, before: describe(before), after: describe(after), source };
}
