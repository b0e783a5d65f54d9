import fs from "node:fs";
import Sqlite from "libsql";
import { messageOf } from "../core/errors.ts";
import { DAMAGE, type LedgerPlace, ledgerFile, PATIENCE } from "./database.ts";
import { MIGRATIONS } from "./migrations.ts";

type Health = { file: string; state: "absent" | "sound" | "newer" | "damaged" };

/** Looks the ledger over without creating, migrating or setting aside anything. */
export function ledgerHealth(place: LedgerPlace): Health {
  const file = ledgerFile(place);
  if (!fs.existsSync(file)) return { file, state: "absent" };
  fs.accessSync(file, fs.constants.R_OK | fs.constants.W_OK);
  const connection = new Sqlite(file);
  const pragma = (name: string): unknown =>
    (connection.prepare(`PRAGMA ${name}`).raw().all()[0] as unknown[])[0];
  try {
    connection.exec(`${PATIENCE}; PRAGMA query_only = ON`);
    if (Number(pragma("user_version")) > MIGRATIONS.length) return { file, state: "newer" };
    return { file, state: pragma("quick_check") === "ok" ? "sound" : "damaged" };
  } catch (error) {
    if (DAMAGE.test(messageOf(error))) return { file, state: "damaged" };
    throw error;
  } finally {
    connection.close();
  }
}
