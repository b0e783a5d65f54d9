// Tells when two claims are about one defect. In doubt they are two: a repeat costs less than a buried defect.
import type { Claim } from "../../../core/review/claim.ts";
import { linesOf, squeeze } from "../../../core/text.ts";

/** Claims about one defect. The first speaks for the rest. */
export type Cause = [Claim, ...Claim[]];

const NEAR_LINES = 5;
const FEWEST_SHARED_WORDS = 4;

/** The share of their words that two claims must have in common. The further apart they are, the more. */
const LIKENESS = { sameCode: 0.35, near: 0.5, anywhere: 0.75 };

/** Words that any account of any defect might use. */
const COMMON_WORDS = new Set(
  `the and but for not now are was has its any all can this that with when then than from into which where
  there will would should instead because only never always return call give get throw error value change new old`.split(
    /\s+/,
  ),
);

/** Each claim joins the first cause that it fits, so `claims` should have the weightiest first. Likeness does not chain. */
export function groupByCause(claims: readonly Claim[]): Cause[] {
  const causes: Cause[] = [];
  for (const claim of claims) {
    const cause = causes.find(([lead, ...others]) =>
      [lead, ...others.filter((other) => isSameReading(other, claim))].every((other) =>
        isSameCause(other, claim),
      ),
    );
    if (cause) cause.push(claim);
    else causes.push([claim]);
  }
  return causes;
}

export function isNear(a: Claim, b: Claim): boolean {
  return a.file === b.file && Math.abs(a.line - b.line) <= NEAR_LINES;
}

function isSameCause(a: Claim, b: Claim): boolean {
  if (a.waiver !== b.waiver) return false;
  const likeness = likenessOf(a, b);
  if (a.rule === b.rule && likeness >= LIKENESS.anywhere) return true;
  // What one reviewer lists apart, in other words, is two defects.
  if (isSameReading(a, b)) return false;
  if (!quoteSameCode(a, b)) return isNear(a, b) && likeness >= LIKENESS.near;
  const isSameKind = a.rule === b.rule && a.rule !== a.dimension;
  return isSameKind || likeness >= LIKENESS.sameCode;
}

function isSameReading(a: Claim, b: Claim): boolean {
  return a.reading === b.reading && a.pass === b.pass && a.cycle === b.cycle;
}

function quoteSameCode(a: Claim, b: Claim): boolean {
  const after = ({ line, quote }: Claim): number => line + linesOf(quote.trim()).length;
  return a.file === b.file && a.line < after(b) && b.line < after(a);
}

/** From 0 to 1. The words of the quoted code do not count, since any two claims about it share them. */
function likenessOf(a: Claim, b: Claim): number {
  if (squeeze(a.issue) === squeeze(b.issue)) return 1;
  const quoted = wordsOf(`${a.quote} ${b.quote}`);
  const said = ({ issue }: Claim): string[] => [...wordsOf(issue)].filter((word) => !quoted.has(word));
  const [ours, theirs] = [said(a), said(b)];
  const shared = ours.filter((word) => theirs.includes(word)).length;
  // Two short sentences may differ in the one word that matters, so one must hold all of the other.
  const needed = Math.min(FEWEST_SHARED_WORDS, ours.length, theirs.length);
  return shared > 1 && shared >= needed ? (2 * shared) / (ours.length + theirs.length) : 0;
}

function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{L}{3,}|\d+/gu) ?? [];
  const stems = words.filter((word) => !COMMON_WORDS.has(word)).map((word) => word.replace(/s$/, ""));
  return new Set(stems.filter((stem) => !COMMON_WORDS.has(stem)));
}
