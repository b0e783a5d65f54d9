import { agreementOf, mayBePromoted, type ShadowAgreement } from "../../core/review/advisory.ts";
import type { DecisionCounts } from "./confidence.ts";
import type { LedgerDatabase } from "./database.ts";
import { FALSE_REASONS, type LedgerEntryKind } from "./entry.ts";

interface TokenCost {
  input: number;
  output: number;
  /** Null where no model had a price. */
  cost: number | null;
}

/** What became of the findings of one lens, model or rule. */
export interface FindingTally extends DecisionCounts {
  name: string;
  findings: number;
  rejected: number;
  /** The mistaken among the judged; null until one is judged. */
  falseRate: number | null;
  cost: number | null;
  /** A lens's or a model's passes, and their tokens. A clean one made no claim. */
  passes?: number;
  clean?: number;
  input?: number;
  output?: number;
}

export interface LedgerStats {
  version: 1;
  total: TokenCost & { runs: number; passed: number; calls: number };
  lenses: FindingTally[];
  models: FindingTally[];
  rules: FindingTally[];
  shadow: {
    lenses: (FindingTally & { promotable: boolean })[];
    models: FindingTally[];
    agreement: ShadowAgreement[];
  };
}

type Facet = "lens" | "model" | "rule";
type PassTally = TokenCost & { name: string; passes: number; clean: number };

const IS_MISTAKEN = `outcome = 'rejected' AND reason IN (${FALSE_REASONS.map((name) => `'${name}'`).join(", ")})`;
const HISTORY = `count(*) FILTER (WHERE ${IS_MISTAKEN}) AS mistaken,
  count(*) FILTER (WHERE outcome != 'pending') - count(*) FILTER (WHERE ${IS_MISTAKEN}) AS real`;

/** A pass's tokens and cost are shared evenly among its lenses. */
const PASSES = {
  model: { name: "model", from: "passes", share: "1" },
  lens: { name: "value", from: "passes, json_each(lenses)", share: "json_array_length(lenses)" },
};

export function readStats(db: LedgerDatabase): LedgerStats {
  const [total = { runs: 0, passed: 0, calls: 0, input: 0, output: 0, cost: null }] = db.all<
    LedgerStats["total"]
  >(
    `SELECT count(*) AS runs, total(status = 'pass') AS passed, total(calls) AS calls, total(input) AS input,
     total(output) AS output, sum(cost) AS cost FROM runs`,
  );
  return {
    version: 1,
    total,
    lenses: readTalliesWithPasses(db, "lens"),
    models: readTalliesWithPasses(db, "model"),
    rules: readTallies(db, "rule", "finding"),
    shadow: {
      lenses: readTallies(db, "lens", "shadow").map((lens) => ({ ...lens, promotable: mayBePromoted(lens) })),
      models: readTallies(db, "model", "shadow"),
      agreement: agreementOf(db.all("SELECT model, verdict, real FROM opinions")),
    },
  };
}

export function readDecisionCounts(db: LedgerDatabase, dimension: string): DecisionCounts {
  const sql = `SELECT ${HISTORY} FROM findings WHERE dimension = ? AND kind = 'finding'`;
  return db.all<DecisionCounts>(sql, dimension)[0] ?? { real: 0, mistaken: 0 };
}

function readTallies(db: LedgerDatabase, facet: Facet, kind: LedgerEntryKind): FindingTally[] {
  const rows = db.all<Omit<FindingTally, "falseRate">>(
    `SELECT ${facet} AS name, count(*) AS findings, total(outcome = 'rejected') AS rejected, ${HISTORY},
     sum(cost) AS cost FROM findings INDEXED BY findings_by_${facet} WHERE ${facet} IS NOT NULL AND kind = ?
     GROUP BY ${facet} ORDER BY mistaken DESC, findings DESC, name`,
    kind,
  );
  return rows.map((row) => {
    const judged = row.real + row.mistaken;
    return { ...row, falseRate: judged > 0 ? row.mistaken / judged : null };
  });
}

/** What a lens or a model costs is in its passes, the clean ones too. */
function readTalliesWithPasses(db: LedgerDatabase, facet: keyof typeof PASSES): FindingTally[] {
  const { name, from, share } = PASSES[facet];
  const tallies = new Map(readTallies(db, facet, "finding").map((tally) => [tally.name, tally]));
  const spent = db.all<PassTally>(
    `SELECT ${name} AS name, count(*) AS passes, total(claims = 0) AS clean, sum(cost / ${share}) AS cost,
     round(total(1.0 * input / ${share})) AS input, round(total(1.0 * output / ${share})) AS output
     FROM ${from} GROUP BY 1 ORDER BY 1`,
  );
  const none = { findings: 0, rejected: 0, mistaken: 0, real: 0, falseRate: null };
  for (const row of spent) tallies.set(row.name, { ...(tallies.get(row.name) ?? none), ...row });
  return [...tallies.values()];
}
