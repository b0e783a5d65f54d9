import { clip, count, squeeze } from "../../core/text.ts";
import type { ArmScore, Evaluation } from "./evaluate.ts";
import type { CaseScore } from "./score.ts";

const MATCHING = {
  place: "Matched by place alone, so any finding near a label counts. Pass --judge to compare what they say.",
  judge: "Matched by the judge.",
};

const ROWS: Record<string, (arm: ArmScore) => string> = {
  Precision: ({ totals }) =>
    `${percent(totals.precision)} (${totals.matched} of ${count(totals.findings, "finding")})`,
  Recall: ({ totals }) => percent(totals.recall),
  F1: ({ totals }) => percent(totals.f1),
  "Known defects shown": ({ totals }) => `${totals.matched} of ${totals.labels}`,
  "Blocking findings": ({ totals: { blocking } }) => `${blocking.findings}`,
  "Blocking precision": ({ totals: { blocking } }) =>
    `${percent(blocking.precision)} (${blocking.matched} of ${blocking.findings})`,
  "Clean changes blocked": ({ totals: { clean } }) => `${clean.blocked} of ${clean.changes}`,
  Tasks: ({ tasks }) => `${tasks}`,
  "Prompt text": ({ promptBytes }) => count(promptBytes, "byte"),
  Cost: ({ calls, tokens }) =>
    calls > 0 ? `${count(calls, "call")}, ${tokens.input} tokens in, ${tokens.output} out` : "none counted",
};

export function renderEvaluation(evaluation: Evaluation): string {
  return linesFor(evaluation).join("\n");
}

function linesFor(evaluation: Evaluation): string[] {
  if (evaluation.status === "error") {
    return [...evaluation.faults, "", "Nothing was scored. Run again to retry; finished cases are kept."];
  }
  if (evaluation.status === "waiting") {
    return [
      `Tasks await an agent in ${count(evaluation.checkouts.length, "checkout")}:`,
      ...evaluation.checkouts.map((checkout) => `  ${checkout}`),
      "",
      evaluation.stage === "review"
        ? "Give each checkout to a different agent."
        : "These tasks quote the labels. Give them to an agent that reviews no case.",
      'There, it runs "proofmark task next" and "proofmark task submit ID". Then run this command again.',
    ];
  }
  const { cases, baseline, matching, profile } = evaluation;
  const plainCases = baseline?.cases.map((score) => ({ ...score, name: `${score.name} (baseline)` })) ?? [];
  const columns = [
    ["", ...Object.keys(ROWS)],
    columnOf(`Review (${profile})`, evaluation),
    ...(baseline ? [columnOf("Baseline", baseline)] : []),
  ];
  return [
    ...[...cases, ...plainCases].flatMap(caseLines),
    "",
    ...sideBySide(columns),
    "",
    MATCHING[matching],
  ];
}

function columnOf(heading: string, arm: ArmScore): string[] {
  return [heading, ...Object.values(ROWS).map((cellOf) => cellOf(arm))];
}

function sideBySide(columns: readonly string[][]): string[] {
  const padded = columns.map((cells) => {
    const width = Math.max(...cells.map(({ length }) => length));
    return cells.map((cell) => cell.padEnd(width));
  });
  return (padded[0] ?? []).map((_, row) =>
    padded
      .map((cells) => cells[row])
      .join("   ")
      .trimEnd(),
  );
}

function caseLines({ name, clean, found, missed, invented }: CaseScore): string[] {
  const line = (what: string, file: string, at: number | undefined, text: string): string =>
    `  ${what.padEnd(9)}${file}${at ? `:${at}` : ""}  ${clip(squeeze(text), 120)}`;
  const recalled = clean ? "" : `found ${found.length} of ${found.length + missed.length}, `;
  return [
    `${name}: ${recalled}invented ${invented.length}`,
    ...missed.map(({ file, lines, note }) => line("missed", file, lines?.[0], note)),
    ...invented.map((each) =>
      line("invented", each.file, each.line, `${each.blocking ? "(blocks) " : ""}${each.issue}`),
    ),
  ];
}

function percent(ratio: number | null): string {
  return ratio === null ? "n/a" : `${(ratio * 100).toFixed(1)}%`;
}
