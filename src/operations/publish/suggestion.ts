// A finding's fix as a GitHub suggestion. One click commits it, so it is offered only where it is sure to fit.
import type { Finding } from "../../core/finding.ts";
import { isQuoteOf, type ShownLine } from "./patch.ts";

/** The head's lines from `start` to `end`, both included. */
export interface LineRange {
  start: number;
  end: number;
}

export interface Suggestion extends LineRange {
  lines: string[];
}

/** A secret's mask, or a character that would make the code read as other than it is. */
const UNFIT = /\[masked\]|[^\P{Cc}\t]|[\p{Zl}\p{Zp}\p{Bidi_Control}]/u;

/** `at` is the finding's line in the head. A merge with the base may have it elsewhere. */
export function suggestionFor(
  { fix, line, excerpt }: Finding,
  at: number,
  shown: ReadonlyMap<number, ShownLine>,
  isHeadJudged: boolean,
): Suggestion | undefined {
  if (!fix || fix.endLine < fix.line) return undefined;
  const shift = at - line;
  const [start, end] = [fix.line + shift, fix.endLine + shift];
  const replaced = linesIn(shown, { start, end });
  const lines = fix.replacement === "" ? [] : fix.replacement.replace(/\r?\n$/, "").split(/\r?\n/);
  if (!replaced || lines.some((text) => UNFIT.test(text))) return undefined;
  if (JSON.stringify(lines) === JSON.stringify(replaced.map(({ text }) => text))) return undefined;
  if (isHeadJudged) return { start, end, lines };

  // The base may have edited these lines. It cannot have if the change added them all, or the excerpt shows them as they are.
  const first = Math.min(at, start);
  const span = linesIn(shown, { start: first, end: Math.max(at, end) });
  const isQuoted = ({ text }: ShownLine, index: number): boolean => {
    const quoted = excerpt?.lines[first - shift + index - excerpt.start];
    return quoted !== undefined && isQuoteOf(quoted, text);
  };
  return span?.every(({ isAdded }) => isAdded) || span?.every(isQuoted) ? { start, end, lines } : undefined;
}

/** Undefined unless the patch shows them all, which puts them in one hunk, as GitHub requires. */
function linesIn(shown: ReadonlyMap<number, ShownLine>, { start, end }: LineRange): ShownLine[] | undefined {
  const lines = [...shown].filter(([number]) => number >= start && number <= end).map(([, line]) => line);
  return lines.length === end - start + 1 ? lines : undefined;
}

/** Unlike other quoted code, it keeps its tabs and spaces. No run of backticks in it can end the block. */
export function suggestionBlock({ lines }: Suggestion): string {
  const runs: string[] = lines.join("\n").match(/`+/g) ?? [];
  const fence = "`".repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), 3));
  return [`${fence}suggestion`, ...lines, fence].join("\n");
}

/** The same text, with nothing left to apply. */
export function withoutSuggestion(body: string): string {
  return body.replace(/^(`{3,})suggestion$/gm, "$1text");
}
