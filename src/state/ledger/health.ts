import fs from "node:fs";
import Sqlite from "libsql";
import { messageOf } from "../../core/errors.ts";
import { BUSY_TIMEOUT, CORRUPTION_MESSAGE, type LedgerLocation, ledgerFile } from "./database.ts";
import { MIGRATIONS } from "./migrations.ts";

type LedgerHealth = { file: string; state: "absent" | "sound" | "newer" | "damaged" };

/** Looks the ledger over without creating, migrating or setting aside anything. */
export function checkLedgerHealth(place: LedgerLocation): LedgerHealth {
  const file = ledgerFile(place);
  if (!fs.existsSync(file)) return { file, state: "absent" };
  fs.accessSync(file, fs.constants.R_OK | fs.constants.W_OK);
  const connection = new Sqlite(file);
  const pragma = (name: string): unknown =>
    (connection.prepare(`PRAGMA ${name}`).raw().all()[0] as unknown[])[0];
  try {
    connection.exec(`${BUSY_TIMEOUT}; PRAGMA query_only = ON`);
    if (Number(pragma("user_version")) > MIGRATIONS.length) return { file, state: "newer" };
    return { file, state: pragma("quick_check") === "ok" ? "sound" : "damaged" };
  } catch (error) {
    if (CORRUPTION_MESSAGE.test(messageOf(error))) return { file, state: "damaged" };
    throw error;
  } finally {
    connection.close();
  }
}
