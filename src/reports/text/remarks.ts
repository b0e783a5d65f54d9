import type { ReviewSummary } from "../../core/review/summary.ts";
import type { Verdict } from "../../core/verdict.ts";
import { remarksOf } from "../remarks.ts";
import { reviewEffort } from "../wording.ts";
import { hanging, paint, spaced, type TerminalStyle } from "./style.ts";

export function remarkSections(verdict: Verdict, style: TerminalStyle): string[] {
  return spaced(
    remarksOf(verdict).map(([title, items]) => [
      paint(style, "bold", title),
      ...items.flatMap((item) => hanging(style, "  • ", item)),
    ]),
  );
}

export function modelUse(review: ReviewSummary | undefined, style: TerminalStyle): string[] {
  if (!review) return [];
  return hanging(style, "", `Review: ${reviewEffort(review)}`).map((line) => paint(style, "dim", line));
}
