import { UsageError } from "../../core/errors.ts";
import { resolveAlias } from "../../core/gates.ts";
import { listSome } from "../../core/text.ts";
import { type LedgerDatabase, type LedgerLocation, withDatabase } from "./database.ts";
import type { LedgerEntry, LedgerFilter, RejectionReason } from "./entry.ts";

type Decision = Pick<LedgerEntry, "outcome" | "reason" | "why" | "disposition" | "until">;
type Row = Record<string, unknown> & { report: string; fixed: number };

const FILTERS = ["kind", "outcome", "disposition", "gate", "run", "branch"] as const;
const SELECT = `SELECT report, number, kind, outcome, fixed, promoted, reason, why, disposition, until, at, run, round, branch
  FROM findings`;

/** Opens the repository's ledger for the length of `work`. No lock is held between calls, so `work` may wait. */
export function withLedger<T>(place: LedgerLocation, work: (ledger: Ledger) => T | Promise<T>): Promise<T> {
  return withDatabase(place, (db) => work(new Ledger(db)));
}

/** The recorded findings. A `name` is an id, the start of one, or an F-number; a change returns the entry as it now is. */
export class Ledger {
  readonly #db: LedgerDatabase;

  constructor(db: LedgerDatabase) {
    this.#db = db;
  }

  /** Oldest first. */
  list({ kind = "finding", limit = -1, ...rest }: LedgerFilter = {}): LedgerEntry[] {
    const filter = { kind, ...rest, gate: rest.gate && resolveAlias(rest.gate) };
    const used = FILTERS.filter((column) => filter[column] !== undefined);
    const where = used.map((column) => `${column} = ?`).join(" AND ");
    const values = used.map((column) => filter[column]);
    return this.#select(`${where} ORDER BY number DESC LIMIT ?`, ...values, limit).reverse();
  }

  get(name: string): LedgerEntry {
    const found = this.#named(name.trim());
    const [entry] = found;
    if (!entry) throw new UsageError(`There is no finding "${name}".`, 'See "proofmark findings list".');
    if (found.length === 1 || entry.id === name) return entry;
    const ids = listSome(found.map(({ id }) => id));
    throw new UsageError(`"${name}" starts several ids, such as ${ids}.`, "Give more of the id.");
  }

  accept(name: string): LedgerEntry {
    return this.#decide(name, { outcome: "accepted" });
  }

  reject(name: string, reason: RejectionReason, why: string): LedgerEntry {
    return this.#decide(name, { outcome: "rejected", reason, why });
  }

  /** A task or a deferred finding stays pending, so that fixing it still accepts it. */
  makeTask(name: string): LedgerEntry {
    return this.#decide(name, { outcome: "pending", disposition: "task" });
  }

  defer(name: string, until: string): LedgerEntry {
    return this.#decide(name, { outcome: "pending", disposition: "deferred", until });
  }

  /** Makes an advisory item a finding, or lifts a finding's cap. */
  promote(name: string): LedgerEntry {
    const { id, kind } = this.get(name);
    if (kind === "shadow") {
      throw new UsageError(`${id} is a shadow finding.`, "Accept or reject it: only advice is promoted.");
    }
    this.#db.run("UPDATE findings SET kind = 'finding', promoted = 1 WHERE id = ?", id);
    return this.get(id);
  }

  #decide(name: string, { outcome, reason, why, disposition, until }: Decision): LedgerEntry {
    const { id } = this.get(name);
    const sql = `UPDATE findings SET outcome = ?, fixed = 0, reason = ?, why = ?, disposition = ?, until = ?
      WHERE id = ?`;
    this.#db.run(sql, outcome, reason, why, disposition, until, id);
    return this.get(id);
  }

  #named(name: string): LedgerEntry[] {
    // Only the capital: "f12" may start an id.
    const number = /^F-?(\d+)$/.exec(name)?.[1];
    if (number) return this.#select("number = ?", Number(number));
    return name ? this.#select("id >= ? AND id < ? ORDER BY id LIMIT 3", name, `${name}\u{10FFFF}`) : [];
  }

  #select(where: string, ...values: (string | number | undefined)[]): LedgerEntry[] {
    return this.#db.all<Row>(`${SELECT} WHERE ${where}`, ...values).map(({ report, fixed, ...columns }) => {
      const entry = JSON.parse(report);
      for (const [column, value] of Object.entries(columns)) if (value !== null) entry[column] = value;
      if (fixed) entry.fixed = true;
      if (entry.promoted)
        Object.assign(entry, { promoted: true, severity: entry.cappedFrom ?? entry.severity });
      return entry;
    });
  }
}
