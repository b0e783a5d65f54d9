import type { GateRow } from "../../core/verdict.ts";
import { outcomeOf, skippedAlike, timeOf } from "../wording.ts";
import { hanging, MARKS, paint, type TerminalStyle } from "./style.ts";

/** The widths of the table's columns. */
interface Columns {
  gate: number;
  result: number;
  time: number;
}

const isFolded = (alike: GateRow[]): boolean => alike.length >= 3;

/** A line for each gate. Gates that had nothing to do come last, dimmed, and share a line if many share a reason. */
export function gateTable(rows: GateRow[], style: TerminalStyle): string[] {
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
