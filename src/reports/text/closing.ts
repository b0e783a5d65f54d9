import type { Verdict } from "../../core/verdict.ts";
import { headlineOf } from "../headline.ts";
import { duration } from "../wording.ts";
import { hanging, MARKS, paint, type TerminalStyle } from "./style.ts";

/** The last lines of the report. */
export function closing(verdict: Verdict, style: TerminalStyle): string[] {
  const { look, label, text } = headlineOf(verdict);
  const { symbol, tone } = MARKS[look];
  const lead = `${symbol} ${label}`;
  const painted = paint(style, "bold", paint(style, tone === "dim" ? "yellow" : tone, lead));
  return hanging(style, `${lead}  `, `${text} (${duration(verdict.ms)})`, `${painted}  `);
}
