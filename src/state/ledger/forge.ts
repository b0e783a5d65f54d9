import type { Finding } from "../../core/finding.ts";
import { digest } from "../../core/hash.ts";
import { groupBy } from "../../core/lists.ts";
import { severityNamed } from "../../core/review/claim.ts";
import type { LedgerDatabase } from "./database.ts";
import { type LedgerEntry, reasonNamed } from "./entry.ts";
import type { ForgeFinding, ForgeFindingsFile } from "./forge-file.ts";
import { Ledger } from "./ledger.ts";
import { saveFinding } from "./record.ts";

export interface ForgeImportCounts {
  added: number;
  updated: number;
  unchanged: number;
}

type Section = "findings" | "runs" | "other";

/** Dimensions of ours that code-forge does not have. */
const OWN_DIMENSIONS = ["architecture", "migration"];

/** code-forge numbers its passes from 1, and has no others. */
const PASSES = ["structure", "design", "adversarial"];

/** Takes in the whole file or nothing. A decision made here stands until the file's own decision changes. */
export function importForge(
  db: LedgerDatabase,
  { version: _version, findings, runs = [], ...other }: ForgeFindingsFile,
): ForgeImportCounts {
  const keep = (section: Section, key: string, original: unknown): void => {
    const sql = "INSERT INTO imports VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET original = excluded.original";
    db.run(sql, section, key, JSON.stringify(original));
  };
  return db.transaction(() => {
    const known = readOriginals<ForgeFinding>(db, "findings");
    const ids = db.all<{ id: string }>("SELECT id FROM findings").filter(({ id }) => !known.has(id));
    const own = new Set(ids.map(({ id }) => uuidOf(id)));
    const imported = { added: 0, updated: 0, unchanged: 0 };
    for (const finding of findings) {
      const earlier = known.get(finding.id);
      const isSame = own.has(finding.id) || JSON.stringify(earlier) === JSON.stringify(finding);
      imported[isSame ? "unchanged" : earlier ? "updated" : "added"]++;
      if (isSame) continue;
      keep("findings", finding.id, finding);
      save(db, finding, earlier);
    }
    // A run has no id, and two may be alike.
    const alike = groupBy(runs.keys(), (index) => digest(runs[index]));
    for (const [index, run] of runs.entries())
      keep("runs", `${digest(run)} ${alike.get(digest(run))?.indexOf(index)}`, run);
    for (const [key, value] of Object.entries(other)) keep("other", key, value);
    return imported;
  });
}

/** What was imported, as it came but for decisions made since, and Proofmark's own findings in the same shape. */
export function exportForge(db: LedgerDatabase): ForgeFindingsFile {
  const ledger = new Ledger(db);
  const entries = [...ledger.list(), ...ledger.list({ kind: "shadow" })].sort((a, b) => a.number - b.number);
  const originals = readOriginals<ForgeFinding>(db, "findings");
  const findings = entries.map((entry) => {
    const original = originals.get(entry.id) ?? toForge(entry);
    const { outcome, reason } = entry;
    const isAsItCame = outcome === original.outcome && reason === reasonNamed(original.reject_reason);
    return isAsItCame ? original : { ...original, outcome, reject_reason: reason ?? null };
  });
  const runs = [...readOriginals(db, "runs").values()];
  return { version: 1, findings, runs, ...Object.fromEntries(readOriginals(db, "other")) };
}

function readOriginals<T>(db: LedgerDatabase, section: Section): Map<string, T> {
  const sql = "SELECT key, original FROM imports WHERE section = ? ORDER BY rowid";
  const rows = db.all<{ key: string; original: string }>(sql, section);
  return new Map(rows.map(({ key, original }) => [key, JSON.parse(original)]));
}

function save(db: LedgerDatabase, original: ForgeFinding, earlier: ForgeFinding | undefined): void {
  const { id, outcome, reject_reason: reason, timestamp, shadow } = original;
  const at = timestamp ?? new Date().toISOString();
  saveFinding(db, { kind: shadow ? "shadow" : "finding", finding: fromForge(original) }, { at });
  if (earlier?.outcome === outcome && earlier.reject_reason === reason) return;
  db.run(
    "UPDATE findings SET outcome = ?, reason = ?, why = NULL WHERE id = ?",
    outcome,
    reasonNamed(reason),
    id,
  );
}

function fromForge({ id, file, line, dimension, severity, description, confidence }: ForgeFinding): Finding {
  return {
    id,
    gate: "review",
    rule: dimension ?? "unknown",
    dimension: dimension ?? "unknown",
    file,
    line: Math.max(0, line ?? 0),
    severity: severityNamed(severity) ?? "P2",
    issue: description,
    suggestion: "",
    confidence: confidence ?? 0,
    blocking: false,
  };
}

function toForge(entry: LedgerEntry): ForgeFinding {
  const { dimension = "unknown", signals } = entry;
  return {
    id: uuidOf(entry.id),
    timestamp: entry.at,
    file: entry.file,
    line: entry.line || -1,
    dimension: OWN_DIMENSIONS.includes(dimension) ? "unknown" : dimension,
    pass: Math.max(1, PASSES.indexOf(entry.passes?.[0] ?? "") + 1),
    cycle: entry.round || 1,
    severity: entry.severity,
    description: entry.issue,
    outcome: "pending",
    reject_reason: null,
    commit_sha: "",
    cost_tokens: { input: 0, output: 0 },
    confidence: entry.confidence,
    confidence_signals: {
      dimension_fp_rate: signals ? Math.round((1 - signals.history) * 100) / 100 : 0,
      pass_agreement: signals?.agreement ?? 1,
      evidence_count: entry.evidence ? 1 : 0,
      llm_self_report: signals?.model ?? entry.confidence,
    },
    shadow: entry.kind === "shadow",
  };
}

/** The same each time, so that importing our own export adds nothing. */
function uuidOf(id: string): string {
  return digest(id).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
