import type { Verdict } from "../../core/verdict.ts";
import { headlineOf } from "../headline.ts";
import { duration } from "../wording.ts";
import { MARKS, paint, type Style, wrap } from "./style.ts";

/** The last lines of the report. */
export function closing(verdict: Verdict, style: Style): string[] {
  const { look, label, text } = headlineOf(verdict);
  const { symbol, tone } = MARKS[look];
  const sentences = `${text} (${duration(verdict.ms)})`;
  const margin = `${symbol} ${label}  `.length;
  const lead = paint(style, "bold", paint(style, tone === "dim" ? "yellow" : tone, `${symbol} ${label}`));
  const [first, ...rest] = wrap(sentences, style.width - margin);
  return [`${lead}  ${first}`, ...rest.map((line) => " ".repeat(margin) + line)];
}
