import fs from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { messageOf, UsageError } from "../../../core/errors.ts";
import { count } from "../../../core/text.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { withDatabase } from "../../../state/ledger/database.ts";
import { exportForge, importForge } from "../../../state/ledger/forge.ts";
import { readStats } from "../../../state/ledger/stats.ts";
import { type JsonFlag, print, printJson } from "../../print.ts";
import { renderStats } from "./stats-text.ts";

export async function showStats(flags: JsonFlag): Promise<void> {
  const stats = await withDatabase(await Repository.open("."), readStats);
  print(stats, renderStats(stats), flags);
}

export async function importFindings(name: string, flags: JsonFlag): Promise<void> {
  const repository = await Repository.open(".");
  const { parseForgeFile } = await import("../../../state/ledger/forge-file.ts");
  const file = parseForgeFile(await read(name), name === "-" ? "The input" : name);
  const imported = await withDatabase(repository, (db) => importForge(db, file));
  const { added, updated, unchanged } = imported;
  const summary = `${count(added, "finding")} added, ${updated} updated, ${unchanged} already known.`;
  print(imported, summary, flags);
}

export async function exportFindings(): Promise<void> {
  printJson(await withDatabase(await Repository.open("."), exportForge));
}

async function read(name: string): Promise<Buffer> {
  try {
    return await (name === "-" ? buffer(process.stdin) : fs.readFile(name));
  } catch (error) {
    throw new UsageError(`Cannot read ${name}: ${messageOf(error)}.`, "Name code-forge's findings.json.");
  }
}
