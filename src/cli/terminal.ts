import { isInCi } from "../platform/environment.ts";
import type { TerminalStyle } from "../reports/text/style.ts";

/** Prose is hard to read in longer lines, however wide the window. */
const WIDEST = 120;

/** Whether a person is watching `stream` on a terminal that takes colour and animation. */
export function isLive(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR = "", TERM } = process.env;
  return Boolean(stream.isTTY) && !isInCi() && NO_COLOR === "" && TERM !== "dumb";
}

export function styleFor(stream: NodeJS.WriteStream): TerminalStyle {
  // A pipe has no columns, and a terminal that was given no size has 0.
  return { colour: isLive(stream), width: Math.min(stream.columns || WIDEST, WIDEST) };
}
