import { isDifference } from "../core/behaviour/finding.ts";
import type { ReviewSummary } from "../core/review/summary.ts";
import type { ChangeSummary, GateRow, Verdict } from "../core/verdict.ts";
import { headlineOf } from "./headline.ts";
import { remarksOf } from "./remarks.ts";
import { withoutCommand } from "./sanitize.ts";
import { behaviourSection } from "./text/behaviour.ts";
import { findingSections } from "./text/findings.ts";
import { hanging, MARKS, paint, spaced, type TerminalStyle } from "./text/style.ts";
import { comparison, duration, outcomeOf, ranked, reviewEffort, skippedAlike, timeOf } from "./wording.ts";

/** The widths of the table's columns. */
interface Columns {
  gate: number;
  result: number;
  time: number;
}

const isFolded = (alike: GateRow[]): boolean => alike.length >= 3;

/** The verdict for a person at a terminal or reading a log. Ends with a newline. */
export function renderText(verdict: Verdict, style: TerminalStyle): string {
  const lines = spaced([
    header(verdict.change, style),
    verdict.review?.summary ? hanging(style, "  ", verdict.review.summary) : [],
    verdict.change.files > 0 ? gateTable(verdict.gates, style) : [],
    behaviourSection(verdict, style),
    findingSections(ranked(verdict.findings.filter((finding) => !isDifference(finding))), style),
    remarkSections(verdict, style),
    [...modelUse(verdict.review, style), ...closing(verdict, style)],
  ]);
  return lines.map((line) => `${withoutCommand(line).trimEnd()}\n`).join("");
}

function header(change: ChangeSummary, style: TerminalStyle): string[] {
  const lines = hanging(style, "", `Proofmark · ${comparison(change)}`);
  return lines.map((line) => paint(style, "bold", line));
}

/** A line for each gate. Gates that had nothing to do come last, dimmed, and share a line if many share a reason. */
function gateTable(rows: GateRow[], style: TerminalStyle): string[] {
  const columns = {
    gate: Math.max(...rows.map((row) => row.gate.length)),
    result: Math.max(...rows.map((row) => row.result.length)),
    time: Math.max(...rows.map((row) => timeOf(row).length)),
  };
  const ran = rows.filter((row) => row.result !== "SKIP");
  const groups = [...skippedAlike(rows)];
  const skipped = [
    ...groups
      .flatMap(([, alike]) => (isFolded(alike) ? [] : alike))
      .flatMap((row) => gateLines(row, columns, style)),
    ...groups.flatMap(([reason, alike]) => (isFolded(alike) ? folded(alike, reason, style) : [])),
  ];
  return [
    ...ran.flatMap((row) => gateLines(row, columns, style)),
    ...skipped.map((line) => paint(style, "dim", line)),
  ];
}

function folded(rows: GateRow[], reason: string, style: TerminalStyle): string[] {
  const names = rows.map((row) => row.gate).join(", ");
  return hanging(style, `  ${MARKS.SKIP.symbol} `, `${names}  SKIP  ${reason}`);
}

function gateLines(row: GateRow, columns: Columns, style: TerminalStyle): string[] {
  const { symbol, tone } = MARKS[row.result];
  const gate = row.gate.padEnd(columns.gate);
  const result = row.result.padEnd(columns.result);
  const time = timeOf(row).padStart(columns.time);
  const lead = `  ${symbol} ${gate}  ${result}  ${time}  `;
  if (row.result === "SKIP") return hanging(style, lead, outcomeOf(row));
  const painted = `  ${paint(style, tone, symbol)} ${gate}  ${paint(style, tone, result)}  ${paint(style, "dim", time)}  `;
  return hanging(style, lead, outcomeOf(row), painted);
}

function remarkSections(verdict: Verdict, style: TerminalStyle): string[] {
  return spaced(
    remarksOf(verdict).map(([title, items]) => [
      paint(style, "bold", title),
      ...items.flatMap((item) => hanging(style, "  • ", item)),
    ]),
  );
}

function modelUse(review: ReviewSummary | undefined, style: TerminalStyle): string[] {
  if (!review) return [];
  return hanging(style, "", `Review: ${reviewEffort(review)}`).map((line) => paint(style, "dim", line));
}

/** The last lines of the report. */
function closing(verdict: Verdict, style: TerminalStyle): string[] {
  const { look, label, text } = headlineOf(verdict);
  const { symbol, tone } = MARKS[look];
  const lead = `${symbol} ${label}`;
  const painted = paint(style, "bold", paint(style, tone === "dim" ? "yellow" : tone, lead));
  return hanging(style, `${lead}  `, `${text} (${duration(verdict.ms)})`, `${painted}  `);
}
