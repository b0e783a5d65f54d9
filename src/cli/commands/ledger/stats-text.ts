import type { ShadowAgreement } from "../../../core/review/advisory.ts";
import { count } from "../../../core/text.ts";
import { sanitizeLine } from "../../../reports/sanitize.ts";
import { spaced } from "../../../reports/text/style.ts";
import type { FindingTally, LedgerStats } from "../../../state/ledger/stats.ts";

type Columns<Row> = Record<string, (row: Row) => string | number>;

const MOST_ROWS = 20;

const OUTCOMES: Columns<FindingTally> = {
  findings: (row) => row.findings,
  judged: (row) => row.real + row.mistaken,
  rejected: (row) => row.rejected,
  false: (row) => percent(row.falseRate),
};
const COST: Columns<FindingTally> = { cost: (row) => row.cost?.toFixed(2) ?? "-" };
const PASSES: Columns<FindingTally> = {
  passes: (row) => row.passes ?? 0,
  clean: (row) => row.clean ?? 0,
  tokens: (row) => (row.input ?? 0) + (row.output ?? 0),
};
const AGREEMENT: Columns<ShadowAgreement> = {
  compared: (row) => row.compared,
  agreed: (row) => percent(row.rate),
  stricter: (row) => row.onlyShadowBlocked,
  laxer: (row) => row.onlyRealBlocked,
  undecided: (row) => row.undecided,
};

export function renderStats({ total, lenses, models, rules, shadow }: LedgerStats): string {
  if (total.runs === 0 && rules.length === 0) return 'Nothing is recorded yet. Run "proofmark".';
  const cost = total.cost === null ? "" : `, costing ${total.cost.toFixed(2)}`;
  const spent = `${count(total.calls, "model call")}, ${count(total.input + total.output, "token")}${cost}`;
  const panel = shadow.agreement.map((row) => ({ ...row, name: row.model }));
  return spaced([
    [`${count(total.runs, "run")}, ${total.passed} passed. ${spent}.`],
    table("Lens", lenses, { ...OUTCOMES, ...PASSES, ...COST }),
    table("Model", models, { ...OUTCOMES, ...PASSES, ...COST }),
    table("Rule", rules, { ...OUTCOMES, ...COST }),
    table("Shadow lens", shadow.lenses, {
      ...OUTCOMES,
      promote: (row) => (row.promotable ? "yes" : "not yet"),
    }),
    table("Shadow model", shadow.models, OUTCOMES),
    table("Shadow panel", panel, AGREEMENT),
  ]).join("\n");
}

function table<Row extends { name: string }>(
  title: string,
  rows: Row[],
  columns: Columns<NoInfer<Row>>,
): string[] {
  if (rows.length === 0) return [];
  const head = [title, ...Object.keys(columns)];
  const cellsOf = (row: Row): string[] => [
    sanitizeLine(row.name),
    ...Object.values(columns).map((cell) => String(cell(row))),
  ];
  const grid = [head, ...rows.slice(0, MOST_ROWS).map(cellsOf)];
  const widths = head.map((_, at) => Math.max(...grid.map((cells) => cells[at]?.length ?? 0)));
  const align = (cell: string, at: number): string => cell[at === 0 ? "padEnd" : "padStart"](widths[at] ?? 0);
  const more = rows.length > MOST_ROWS ? [`and ${rows.length - MOST_ROWS} more, in --json`] : [];
  return [...grid.map((cells) => cells.map(align).join("  ")), ...more];
}

function percent(rate: number | null | undefined): string {
  return typeof rate === "number" ? `${Math.round(rate * 100)}%` : "-";
}
