import { type DifferenceFinding, isMereDifference } from "../../core/behaviour/finding.ts";
import { count } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { behaviourOf, notComparedLine } from "../behaviour.ts";
import { sanitizeLine } from "../sanitize.ts";
import { abridge, SOURCE_LABELS } from "../witness.ts";
import { levelOf } from "../wording.ts";
import { explanation, INDENT, placeOf, TONES } from "./findings.ts";
import { hanging, paint, spaced, type TerminalStyle } from "./style.ts";

const MOST_EXPLAINED = 5;
/** Those that block are all listed, however many. */
const MOST_LISTED = 20;
const NARROWEST_VALUE = 40;
const GAP = "   ";

/** The widths of a row's cells: the call, the two results and the place. */
type Columns = [call: number, before: number, after: number, place: number];
type Cells = [call: string, before: string, after: string, place: string];

/** Every difference is told here and nowhere else: as a row and, if it warns or blocks, with the reason. */
export function behaviourSection(verdict: Verdict, style: TerminalStyle): string[] {
  const behaviour = behaviourOf(verdict);
  if (!behaviour) return [];
  const { tally, differences, notCompared } = behaviour;
  const listed = differences.filter(({ blocking }, index) => blocking || index < MOST_LISTED);
  const unlisted = differences.length - listed.length;
  const weighty = listed.filter((difference) => !isMereDifference(difference));
  const remarks = [
    ...(unlisted > 0 ? [`… and ${count(unlisted, "more difference")}. --json lists them all.`] : []),
    ...notComparedLine(notCompared),
  ];
  return [
    `${paint(style, "bold", "Behaviour")} · ${tally}`,
    ...spaced([
      ...weighty.map((difference, index) => [
        ...table([difference], style),
        labels(difference, style),
        ...(index < MOST_EXPLAINED ? explanation({ ...difference, witness: undefined }, style) : []),
      ]),
      [
        ...table(listed.filter(isMereDifference), style),
        ...remarks.flatMap((remark) => hanging(style, "  ", remark)).map((line) => paint(style, "dim", line)),
      ],
    ]),
  ];
}

function labels(difference: DifferenceFinding, style: TerminalStyle): string {
  const { severity, blocking, gate, rule, id } = difference;
  const weight = paint(style, TONES[levelOf(difference)], blocking ? `${severity}, blocks` : severity);
  return `${INDENT}${weight}  ${paint(style, "dim", sanitizeLine([gate, rule, id].join(" · ")))}`;
}

/** Aligned rows. One that would make the table too wide has its results on lines of their own. */
function table(differences: readonly DifferenceFinding[], style: TerminalStyle): string[] {
  const rows = differences.map((difference) => ({ difference, cells: cellsOf(difference, style) }));
  const margins = `  ${GAP} → ${GAP}${GAP}`.length;
  const aligned = new Set<DifferenceFinding>();
  let columns: Columns = [0, 0, 0, 0];
  let longestLabel = 0;
  for (const { difference, cells } of rows) {
    const wider = columns.map((width, index) => Math.max(width, cells[index]?.length ?? 0)) as Columns;
    const label = Math.max(longestLabel, SOURCE_LABELS[difference.witness.source].length);
    if (wider.reduce((sum, width) => sum + width, margins + label) > style.width) continue;
    aligned.add(difference);
    [columns, longestLabel] = [wider, label];
  }
  return rows.flatMap(({ difference, cells }) => {
    const source = paint(style, "dim", SOURCE_LABELS[difference.witness.source]);
    return aligned.has(difference) ? row(cells, columns, source, style) : stacked(cells, source, style);
  });
}

function cellsOf(difference: DifferenceFinding, style: TerminalStyle): Cells {
  const room = Math.max(style.width - `${INDENT}before  `.length, NARROWEST_VALUE);
  const { call, before, after } = abridge(difference.witness, room);
  return [sanitizeLine(call), sanitizeLine(before), sanitizeLine(after), placeOf(difference)];
}

function row(
  [call, before, after, place]: Cells,
  widths: Columns,
  source: string,
  style: TerminalStyle,
): string {
  const results = `${before.padStart(widths[1])} → ${paint(style, "yellow", after.padEnd(widths[2]))}`;
  const where = paint(style, "cyan", place.padEnd(widths[3]));
  return `  ${[paint(style, "bold", call.padEnd(widths[0])), results, where, source].join(GAP)}`;
}

function stacked([call, before, after, place]: Cells, source: string, style: TerminalStyle): string[] {
  return [
    `  ${paint(style, "bold", call)}`,
    `${INDENT}${paint(style, "dim", "before")}  ${before}`,
    `${INDENT}${paint(style, "dim", "after")}   ${paint(style, "yellow", after)}`,
    `${INDENT}${paint(style, "cyan", place)}${GAP}${source}`,
  ];
}
