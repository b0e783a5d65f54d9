import fs from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { messageOf, UsageError } from "../../../core/errors.ts";
import { count } from "../../../core/text.ts";
import { withDatabase } from "../../../ledger/database.ts";
import { exportForge, importForge } from "../../../ledger/forge.ts";
import { statsOf } from "../../../ledger/stats.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { renderStats } from "./stats-text.ts";

interface Flags {
  json?: boolean;
}

export async function showStats({ json }: Flags): Promise<void> {
  const stats = await withDatabase(await Repository.open("."), statsOf);
  print(json ? stats : renderStats(stats));
}

export async function importFindings(name: string, { json }: Flags): Promise<void> {
  const repository = await Repository.open(".");
  const { parseForgeFile } = await import("../../../ledger/forge-file.ts");
  const file = parseForgeFile(await read(name), name === "-" ? "The input" : name);
  const imported = await withDatabase(repository, (db) => importForge(db, file));
  const { added, updated, unchanged } = imported;
  const summary = `${count(added, "finding")} added, ${updated} updated, ${unchanged} already known.`;
  print(json ? { version: 1, ...imported } : summary);
}

export async function exportFindings(): Promise<void> {
  print(await withDatabase(await Repository.open("."), exportForge));
}

async function read(name: string): Promise<Buffer> {
  try {
    return await (name === "-" ? buffer(process.stdin) : fs.readFile(name));
  } catch (error) {
    throw new UsageError(`Cannot read ${name}: ${messageOf(error)}.`, "Name code-forge's findings.json.");
  }
}

function print(output: string | object): void {
  process.stdout.write(`${typeof output === "string" ? output : JSON.stringify(output, null, 2)}\n`);
}
