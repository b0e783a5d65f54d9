import type { Severity } from "../../core/severity.ts";
import { prose, table } from "../../reports/markdown/escape.ts";
import { place } from "../../reports/wording.ts";
import type { LedgerEntry } from "../../state/ledger/entry.ts";
import { findingLabels, findingStatus } from "./finding-status.ts";

const COLUMNS = ["#", "Finding", "Type", "Severity", "Status", "Stage", "Report"];

const GRADES: Record<Severity, [type: string, severity: string]> = {
  P0: ["Review Critical", "Critical"],
  P1: ["Review Critical", "High"],
  P2: ["Review Warning", "Medium"],
  P3: ["Review Suggestion", "Low"],
};

/** The findings as a Markdown table. `reports` gives, by id, the path from the root of a saved report. */
export function renderTracker(
  findings: readonly LedgerEntry[],
  reports: ReadonlyMap<string, string> = new Map(),
): string {
  const rows = findings.map((finding) => [
    ...cellsOf(finding).map(prose),
    reportCell(finding, reports.get(finding.id)),
  ]);
  return `# Findings\n\n${table(COLUMNS, rows)}\n`;
}

function cellsOf(finding: LedgerEntry): string[] {
  const { number, issue, severity, gate } = finding;
  const marks = findingLabels(finding).map((mark) => `(${mark})`);
  const where = finding.file ? [`${place(finding)}:`] : [];
  const summary = [...where, issue, ...marks].join(" ");
  return [`F${number}`, summary, ...GRADES[severity], findingStatus(finding), gate];
}

/** A link that starts at the root holds wherever in the repository the table is kept. */
function reportCell({ at, id }: LedgerEntry, report: string | undefined): string {
  const label = prose(`${at.slice(0, 10)}, ${id}`);
  return report === undefined ? label : `[${label}](/${encodeURI(report)})`;
}
