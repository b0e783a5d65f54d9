import { clip, count, squeeze } from "../../core/text.ts";
import type { Evaluation } from "./evaluate.ts";
import type { CaseScore } from "./score.ts";

const MATCHING = {
  place: "Matched by place alone, so any finding near a label counts. Pass --judge to compare what they say.",
  judge: "Matched by place, then by the judge.",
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
  const { totals, cases, calls, tokens, matching, profile } = evaluation;
  const cost = `${count(calls, "call")}, ${tokens.input} tokens in, ${tokens.output} out`;
  const { matched, blocking, clean } = totals;
  const rows: [string, string][] = [
    ["Precision", `${percent(totals.precision)} (${matched} of ${count(totals.findings, "finding")})`],
    ["Recall", `${percent(totals.recall)} (${matched} of ${count(totals.labels, "label")})`],
    ["F1", percent(totals.f1)],
    ["Blocking precision", `${percent(blocking.precision)} (${blocking.matched} of ${blocking.findings})`],
    ["Clean changes blocked", `${clean.blocked} of ${clean.changes}`],
    ["Review cost", `${calls > 0 ? cost : "none counted: an agent or the cache answered"} (${profile})`],
  ];
  const summary = rows.map(([name, value]) => name.padEnd(23) + value);
  return [...cases.flatMap(caseLines), "", ...summary, "", MATCHING[matching]];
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
