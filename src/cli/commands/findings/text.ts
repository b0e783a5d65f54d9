import { clip, squeeze } from "../../../core/text.ts";
import type { Entry } from "../../../ledger/entry.ts";
import { harmless, withoutCommand } from "../../../reports/harmless.ts";
import { inFull, placeOf } from "../../../reports/text/findings.ts";
import { hanging, paint, type Style } from "../../../reports/text/style.ts";
import type { Decided } from "../../../triage/findings.ts";
import { marksOf, standingOf } from "../../../triage/standing.ts";

const INDENT = "     ";

export function listText(findings: readonly Entry[], style: Style): string {
  if (findings.length === 0) return "No findings.\n";
  const line = (text: string): string => INDENT + clip(harmless(squeeze(text)), style.width - INDENT.length);
  return textOf(
    findings.flatMap((finding) => {
      const { number, severity, rule, id, issue } = finding;
      const place = paint(style, "cyan", placeOf(finding));
      const labels = paint(style, "dim", harmless(`${rule} · ${id}`));
      return [
        `${`F${number}`.padEnd(4)} ${severity} ${place}  ${labels}`,
        line(issue),
        line(statusOf(finding)),
      ];
    }),
  );
}

export function entryText(finding: Entry, style: Style): string {
  return textOf([
    ...hanging(style, "", `F${finding.number} · ${statusOf(finding)}`),
    ...inFull(finding, style),
  ]);
}

export function decisionText({ finding, notes }: Decided, style: Style): string {
  const headline = `F${finding.number} ${finding.severity} ${placeOf(finding)} · ${statusOf(finding)}`;
  return textOf([headline, ...notes].flatMap((text) => hanging(style, "", text)));
}

function statusOf(finding: Entry): string {
  return [standingOf(finding), ...marksOf(finding)].join(" · ");
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${withoutCommand(line)}\n`).join("");
}
