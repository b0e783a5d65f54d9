import { type DifferenceFinding, isMereDifference } from "../../core/behaviour/finding.ts";
import { clip, count } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { behaviourOf, notComparedLine } from "../behaviour.ts";
import { abridge, SOURCE_LABELS } from "../witness.ts";
import { place } from "../wording.ts";
import { bullets, tableIfAny } from "./blocks.ts";
import { code, prose } from "./escape.ts";
import { weightOf } from "./findings.ts";

const BRIEF = { rows: 20, value: 60, remark: 600 };
const LONGEST_VALUE = 400;

/** For a document: every difference, and everything that was not compared. */
export function behaviourSection(verdict: Verdict): string[] {
  const behaviour = behaviourOf(verdict);
  if (!behaviour) return [];
  const { tally, differences, notCompared } = behaviour;
  const passedOver = notCompared.map(({ file, name, reason }) =>
    [code(name), code(file), prose(reason)].join(" · "),
  );
  return [
    "## Behaviour",
    `${capitalised(tally)}.`,
    differenceTable(differences, LONGEST_VALUE),
    ...(passedOver.length > 0 ? ["### Not compared", bullets(passedOver)] : []),
  ];
}

/** For a summary, which leads with it. */
export function briefBehaviour(verdict: Verdict): string[] {
  const behaviour = behaviourOf(verdict);
  if (!behaviour) return [];
  const { tally, differences, notCompared } = behaviour;
  const rest = differences.length - BRIEF.rows;
  return [
    `### Behaviour · ${tally}`,
    differenceTable(differences.slice(0, BRIEF.rows), BRIEF.value),
    rest > 0 ? `… and ${count(rest, "more difference")} in the full report.` : "",
    ...notComparedLine(notCompared).map((line) => prose(clip(line, BRIEF.remark))),
  ];
}

function differenceTable(differences: readonly DifferenceFinding[], room: number): string {
  const rows = differences.map((difference) => {
    const { call, before, after, source } = abridge(difference.witness, room);
    const note = [...(isMereDifference(difference) ? [] : [weightOf(difference)]), SOURCE_LABELS[source]];
    return [...[call, before, after, place(difference)].map(code), note.join(" · ")];
  });
  return tableIfAny(["Call", "Before", "After", "Place", "Note"], rows);
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
