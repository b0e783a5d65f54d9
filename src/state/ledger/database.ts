import fs from "node:fs";
import path from "node:path";
import type Libsql from "libsql";
import { messageOf, UsageError } from "../../core/errors.ts";
import { withLock } from "../../platform/lock.ts";
import { findState, writablePathOf } from "../../platform/state-paths.ts";
import { MIGRATIONS } from "./migrations.ts";
import { Sqlite } from "./sqlite.ts";

/** Never a boolean: libsql aborts the process when it is asked to bind one. */
type SqlValue = string | number | null | undefined;

/** Where a ledger is kept. A `Repository` has this shape. */
export interface LedgerLocation {
  stateDir: string;
}

export class DamagedLedgerError extends UsageError {}

const CORRUPTION_MESSAGE =
  /file is not a database|disk image is malformed|malformed database schema|unsupported file format/;

/** SQLite takes an empty file for a new database, but ours never is one: see `create`. */
const EMPTIED = "empty";

// With eight runs writing at once, a shorter wait makes some of them time out.
const BUSY_TIMEOUT = "PRAGMA busy_timeout = 30000";
// The SQLite inside libsql predates a fix for corruption under WAL.
const DURABILITY = "PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL";

export class LedgerDatabase {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement<[SqlValue[]]>>();

  constructor(connection: Libsql.Database) {
    this.#connection = connection;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepared(sql).all(values.map(bindable)) as Row[];
  }

  run(sql: string, ...values: SqlValue[]): Libsql.RunResult {
    return this.#prepared(sql).run(values.map(bindable));
  }

  /** The keys of `row` are columns, and go into the statement as they are. */
  insert(table: string, row: Record<string, SqlValue>, onConflict = ""): Libsql.RunResult {
    const columns = Object.keys(row);
    const sql = `INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => "?")}) ${onConflict}`;
    return this.run(sql, ...Object.values(row));
  }

  /** Does all of `work` or none of it. When this returns, it is on the disk. */
  transaction<T>(work: () => T): T {
    this.#connection.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.#connection.exec("COMMIT");
      return result;
    } catch (error) {
      // On a full disk SQLite has rolled back by itself.
      if (this.#connection.inTransaction) this.#connection.exec("ROLLBACK");
      throw error;
    }
  }

  #prepared(sql: string): Libsql.Statement<[SqlValue[]]> {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare<[SqlValue[]]>(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

function ledgerFile({ stateDir }: LedgerLocation): string {
  return path.join(stateDir, "ledger.db");
}

/** Lends the ledger's database, at the newest schema. One that proves damaged is set aside, and the call rejects. */
export async function withDatabase<T>(
  place: LedgerLocation,
  work: (db: LedgerDatabase) => T | Promise<T>,
): Promise<T> {
  const file = await takeNewestCopy(ledgerFile(place));
  let opened: number | undefined;
  let connection: Libsql.Database | undefined;
  try {
    if (!fs.existsSync(file)) await create(file);
    opened = inodeOf(file);
    connection = new Sqlite(file);
    const db = new LedgerDatabase(connection);
    connection.exec(BUSY_TIMEOUT);
    if (versionOf(db) === 0) throw new Error(EMPTIED);
    migrate(connection, db, file);
    return await work(db);
  } catch (error) {
    if (messageOf(error) === EMPTIED) throw await setAside(file, opened, EMPTIED);
    if (CORRUPTION_MESSAGE.test(messageOf(error))) throw await setAside(file, opened);
    if (connection && !isFromSqlite(error)) throw error;
    throw new UsageError(
      `Cannot use the ledger ${file}: ${messageOf(error)}.`,
      "Check that its disk has room and that you may write there. What it has recorded is kept.",
    );
  } finally {
    connection?.close();
  }
}

/** A new ledger takes its name only once it has its tables, so that one without them is known to have lost them. */
function create(file: string): Promise<void> {
  return withLock(`${file}.copy.lock`, () => {
    if (fs.existsSync(file)) return;
    const draft = `${file}.draft`;
    for (const stale of [draft, `${draft}-journal`, `${file}-journal`]) fs.rmSync(stale, { force: true });
    const connection = new Sqlite(draft);
    try {
      migrate(connection, new LedgerDatabase(connection), draft);
    } finally {
      connection.close();
    }
    fs.renameSync(draft, file);
  });
}

/** Returns the copy of the ledger that can be written, brought up to date with any newer one. */
async function takeNewestCopy(ledger: string): Promise<string> {
  const file = writablePathOf(ledger);
  if ((findState(ledger) ?? file) === file) return file;
  await withLock(`${ledger}.copy.lock`, () => {
    const newest = findState(ledger) ?? file;
    if (newest === file) return;
    const draft = `${file}.draft`;
    fs.rmSync(draft, { force: true });
    const source = new Sqlite(newest);
    try {
      source.exec(BUSY_TIMEOUT);
      // Unlike a copy of the file, this cannot catch another run halfway through a transaction.
      source.prepare("VACUUM INTO ?").run([draft]);
      fs.rmSync(`${file}-journal`, { force: true });
      fs.renameSync(draft, file);
    } catch (error) {
      // A damaged copy stays where it is, and the older one is used.
      if (!CORRUPTION_MESSAGE.test(messageOf(error))) throw error;
    } finally {
      source.close();
    }
  });
  return file;
}

function versionOf(db: LedgerDatabase): number {
  return db.all<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;
}

function migrate(connection: Libsql.Database, db: LedgerDatabase, file: string): void {
  const versionNow = (): number => {
    const version = versionOf(db);
    if (version <= MIGRATIONS.length) return version;
    throw new UsageError(`${file} is of version ${version}, from a newer Proofmark.`, "Upgrade Proofmark.");
  };
  // Asked first, as setting the journal mode may write to the file.
  const version = versionNow();
  connection.exec(DURABILITY);
  if (version === MIGRATIONS.length) return;
  db.transaction(() => {
    // Asked again, as another process may have migrated while this one waited.
    for (const migration of MIGRATIONS.slice(versionNow())) connection.exec(migration);
    connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}

export async function setAside(
  file: string,
  opened: number | undefined,
  state = "damaged",
): Promise<DamagedLedgerError> {
  // Named by its inode, so that all who meet the same damage name the same file, and no earlier one is replaced.
  const aside = `${file}.damaged-${opened}`;
  await withLock(`${file}.aside.lock`, () => {
    if (inodeOf(file) !== opened) return;
    if (fs.existsSync(aside)) fs.renameSync(aside, `${aside}-${Date.now()}`);
    if (fs.existsSync(`${file}-journal`)) fs.renameSync(`${file}-journal`, `${aside}-journal`);
    fs.renameSync(file, aside);
  });
  return new DamagedLedgerError(
    `The ledger was ${state}, and is set aside as ${aside}.`,
    "A new one takes its place, without the findings that it held. Waivers are not affected.",
  );
}

function inodeOf(file: string): number | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.ino;
}

function isFromSqlite(error: unknown): boolean {
  return error instanceof Error && "code" in error && String(error.code).startsWith("SQLITE_");
}

function bindable(value: SqlValue): SqlValue {
  return typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : (value ?? null);
}

type LedgerHealth = { file: string; state: "absent" | "sound" | "newer" | "damaged" };

/** Looks the ledger over without creating, migrating or setting aside anything. */
export function checkLedgerHealth(place: LedgerLocation): LedgerHealth {
  const file = findState(ledgerFile(place));
  if (!file) return { file: ledgerFile(place), state: "absent" };
  // A copy in a read-only folder is never written, but copied again.
  if (file === writablePathOf(ledgerFile(place))) fs.accessSync(file, fs.constants.R_OK | fs.constants.W_OK);
  const connection = new Sqlite(file);
  const pragma = (name: string): unknown =>
    (connection.prepare(`PRAGMA ${name}`).raw().all()[0] as unknown[])[0];
  try {
    connection.exec(`${BUSY_TIMEOUT}; PRAGMA query_only = ON`);
    const version = Number(pragma("user_version"));
    if (version > MIGRATIONS.length) return { file, state: "newer" };
    return { file, state: version > 0 && pragma("quick_check") === "ok" ? "sound" : "damaged" };
  } catch (error) {
    if (CORRUPTION_MESSAGE.test(messageOf(error))) return { file, state: "damaged" };
    throw error;
  } finally {
    connection.close();
  }
}
