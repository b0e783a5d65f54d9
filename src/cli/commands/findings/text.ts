import { clip, squeeze } from "../../../core/text.ts";
import { findingLabels, findingStatus } from "../../../operations/findings/finding-status.ts";
import type { FindingDecisionResult } from "../../../operations/findings/findings.ts";
import { sanitizeLine, withoutCommand } from "../../../reports/sanitize.ts";
import { inFull, placeOf } from "../../../reports/text/findings.ts";
import { hanging, paint, type TerminalStyle } from "../../../reports/text/style.ts";
import { witnessLine } from "../../../reports/witness.ts";
import type { LedgerEntry } from "../../../state/ledger/entry.ts";

const INDENT = "     ";
const LONGEST_VALUE = 40;

export function listText(findings: readonly LedgerEntry[], style: TerminalStyle): string {
  if (findings.length === 0) return "No findings.\n";
  const line = (text: string): string =>
    INDENT + clip(sanitizeLine(squeeze(text)), style.width - INDENT.length);
  return textOf(
    findings.flatMap((finding) => {
      const { number, severity, rule, id, issue } = finding;
      const witness = witnessLine(finding, LONGEST_VALUE);
      const place = paint(style, "cyan", placeOf(finding));
      const labels = paint(style, "dim", sanitizeLine(`${rule} · ${id}`));
      return [
        `${`F${number}`.padEnd(4)} ${severity} ${place}  ${labels}`,
        line(issue),
        ...(witness ? [INDENT + sanitizeLine(witness)] : []),
        line(statusOf(finding)),
      ];
    }),
  );
}

export function entryText(finding: LedgerEntry, style: TerminalStyle): string {
  return textOf([
    ...hanging(style, "", `F${finding.number} · ${statusOf(finding)}`),
    ...inFull(finding, style),
  ]);
}

export function decisionText({ finding, notes }: FindingDecisionResult, style: TerminalStyle): string {
  const headline = `${finding.severity} ${placeOf(finding)} · ${finding.rule} · ${finding.id} · ${statusOf(finding)}`;
  return textOf([headline, ...notes].flatMap((text) => hanging(style, "", text)));
}

function statusOf(finding: LedgerEntry): string {
  return [findingStatus(finding), ...findingLabels(finding)].join(" · ");
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${withoutCommand(line)}\n`).join("");
}
