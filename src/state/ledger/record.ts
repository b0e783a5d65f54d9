import type { Finding } from "../../core/finding.ts";
import { digest } from "../../core/hash.ts";
import type { AdviceTier, AdvisoryItem } from "../../core/review/advisory.ts";
import type { Claim } from "../../core/review/claim.ts";
import type { ReviewSummary } from "../../core/review/summary.ts";
import type { Severity } from "../../core/severity.ts";
import { squeeze } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { confidenceOf, type DecisionCounts } from "./confidence.ts";
import type { LedgerDatabase } from "./database.ts";
import type { LedgerEntryKind } from "./entry.ts";
import { type RunScope, Sightings } from "./sightings.ts";
import { readDecisionCounts } from "./stats.ts";

export interface LedgerRunContext extends RunScope {
  prices: ModelPrices;
  reviewer?: string;
}

/** When, and at what cost, a finding was first reported. */
interface FirstReport {
  at: string;
  run?: number;
  round?: number;
  branch?: string;
  cost?: number;
}

/** A run is old once it is neither among the latest so many nor of the last so many days. */
const KEPT = { runs: 1000, days: 30 };
const PRUNE_EVERY = 100;

/** Records a run whole or not at all. */
export function recordRun(db: LedgerDatabase, verdict: Verdict, context: LedgerRunContext): void {
  const { review } = verdict;
  const at = new Date().toISOString();
  const cost = review && costOfReview(review, context.prices, context.reviewer);
  const reported = reportedIn(verdict);
  const reviewed = verdict.findings.filter(({ gate }) => gate === "review").length;
  const share = cost === undefined ? undefined : cost / reviewed;

  db.transaction(() => {
    const run = insertRun(db, verdict, { at, branch: context.branch, cost });
    insertReview(db, verdict, run, context.prices);
    const sightings = new Sightings(db, verdict, context);
    const weigh = confidenceScorer(db);
    for (const { kind, finding } of reported) {
      const isReview = kind === "finding" && finding.gate === "review";
      const origin = {
        at,
        run,
        branch: context.branch,
        ...(isReview && { round: review?.round, cost: share }),
      };
      saveFinding(db, { kind, finding: kind === "advisory" ? finding : weigh(finding) }, origin);
      // Advice that is not repeated may still hold, so only a person closes advice and shadow findings.
      if (kind === "finding") sightings.note(finding);
    }
    sightings.acceptFixed(new Set([...verdict.findings, ...(verdict.waived ?? [])].map(({ id }) => id)));
    if (run % PRUNE_EVERY === 0) pruneRuns(db, run);
  });
}

/** Removes the old runs that no finding, and no model's cost, is traced to. Findings and decisions always stay. */
function pruneRuns(db: LedgerDatabase, latest: number): void {
  db.run(
    `DELETE FROM runs WHERE id <= ? AND at < ? AND calls = 0
     AND id NOT IN (SELECT run FROM passes) AND NOT EXISTS (SELECT 1 FROM findings WHERE run = runs.id)`,
    latest - KEPT.runs,
    new Date(Date.now() - KEPT.days * 86_400_000).toISOString(),
  );
}

/** A finding that is known keeps its number and a person's decision. One that was taken for fixed is pending again. */
export function saveFinding(
  db: LedgerDatabase,
  { kind, finding }: ReportedFinding,
  origin: FirstReport,
): void {
  const { id, gate, rule, file, lens, model, dimension } = finding;
  db.insert(
    "findings",
    { id, kind, gate, rule, file, lens, model, dimension, ...origin, report: JSON.stringify(finding) },
    `ON CONFLICT (id) DO UPDATE SET report = excluded.report, outcome = iif(fixed, 'pending', outcome), fixed = 0
     WHERE fixed OR report != excluded.report`,
  );
}

function insertRun(db: LedgerDatabase, verdict: Verdict, { at, branch, cost }: FirstReport): number {
  const { profile, status, ms, review } = verdict;
  const { base, tree } = verdict.change;
  const gates = JSON.stringify(Object.fromEntries(verdict.gates.map((row) => [row.gate, row.result])));
  const { input = 0, output = 0 } = review?.tokens ?? {};
  const calls = review?.calls ?? 0;
  const row = { at, branch, base, tree, profile, status, gates, ms, calls, input, output, cost };
  return Number(db.insert("runs", row).lastInsertRowid);
}

/** A review that is answered from memory repeats its passes and opinions, which must count once. */
function insertReview(
  db: LedgerDatabase,
  { review, change }: Verdict,
  run: number,
  prices: ModelPrices,
): void {
  for (const { pass, cycle, model, lenses, claims, tokens } of review?.passes ?? []) {
    const spent = { input: tokens.input, output: tokens.output, cost: costOf(tokens, prices.get(model)) };
    db.insert(
      "passes",
      { run, tree: change.tree, pass, cycle, model, lenses: JSON.stringify(lenses), claims, ...spent },
      `ON CONFLICT DO UPDATE SET input = input + excluded.input, output = output + excluded.output,
         cost = coalesce(cost + excluded.cost, cost, excluded.cost)`,
    );
  }
  for (const { model, verdict, real } of review?.lanes?.shadow.panel ?? []) {
    const sql = "INSERT OR REPLACE INTO opinions VALUES (?, ?, ?, ?, ?)";
    db.run(sql, change.base, change.tree, model, verdict, real);
  }
}

/** Only a model's findings have a dimension. A scan's or a tool's keep the confidence that their rule gives them. */
function confidenceScorer(db: LedgerDatabase): (finding: Finding) => Finding {
  const histories = new Map<string, DecisionCounts>();
  return (finding) => {
    const { dimension } = finding;
    if (dimension === undefined) return finding;
    const history = histories.get(dimension) ?? readDecisionCounts(db, dimension);
    histories.set(dimension, history);
    return { ...finding, ...confidenceOf(finding, history) };
  };
}

export interface ReportedFinding {
  kind: LedgerEntryKind;
  finding: Finding;
}

const SEVERITY_BY_TIER: Record<AdviceTier, Severity> = {
  "MUST-ADDRESS": "P1",
  "SHOULD-CONSIDER": "P2",
  NOTE: "P3",
};

/** Everything that a verdict says about the code, each in the shape of a finding. */
function reportedIn({ findings, review }: Verdict): ReportedFinding[] {
  const { claims = [], panel = [] } = review?.lanes?.shadow ?? {};
  const shadowed = [...claims, ...panel.flatMap(({ model, claims }) => claims.map((c) => ({ ...c, model })))];
  const as = (kind: LedgerEntryKind, list: Finding[]): ReportedFinding[] =>
    list.map((finding) => ({ kind, finding }));
  return [
    ...as("finding", findings),
    ...as("advisory", (review?.advisory ?? []).map(fromAdvice)),
    ...as("shadow", shadowed.map(fromClaim)),
  ];
}

function fromAdvice({ id, lane, tier, issue, file = "", line = 0, quote }: AdvisoryItem): Finding {
  return {
    id,
    gate: "review",
    rule: lane,
    file,
    line,
    severity: SEVERITY_BY_TIER[tier],
    issue,
    suggestion: "",
    detail: quote,
    confidence: 0.5,
    blocking: false,
  };
}

function fromClaim({ pass, quote, ...claim }: Claim): Finding {
  const { rule, file, line, severity, issue, suggestion, dimension, lens, model, confidence } = claim;
  const id = digest("shadow", lens, model, rule, file, squeeze(quote)).slice(0, 12);
  const report = { rule, file, line, severity, issue, suggestion, dimension, lens, model, confidence };
  return { id, gate: "review", ...report, passes: [pass], blocking: false };
}

type Tokens = ReviewSummary["tokens"];

/** What a million tokens cost, by the name that a verdict gives the model. */
export type ModelPrices = ReadonlyMap<string, Tokens>;

function costOf({ input, output }: Tokens, price: Tokens | undefined): number | undefined {
  return price && (input * price.input + output * price.output) / 1e6;
}

/** Calls outside the passes, such as the verifiers', are counted together, and so priced as the reviewer's. */
function costOfReview(review: ReviewSummary, prices: ModelPrices, reviewer?: string): number | undefined {
  const passes = review.passes ?? [];
  const outside = (side: keyof Tokens): number =>
    passes.reduce((left, { tokens }) => left - tokens[side], review.tokens[side]);
  const costs = [
    costOf({ input: outside("input"), output: outside("output") }, prices.get(reviewer ?? "")),
    ...passes.map(({ tokens, model }) => costOf(tokens, prices.get(model))),
  ].filter((cost) => cost !== undefined);
  return costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : undefined;
}
