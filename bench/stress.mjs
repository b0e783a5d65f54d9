// Eight processes record runs in one ledger while they are killed at random. No acknowledged run may be lost,
// and none may be there in part.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import Database from "libsql";
import { scratchFolder } from "../scripts/lib/example.mjs";

const WRITERS = 8;
const KILLS = 200;
const FINDINGS_PER_RUN = 5;
const LONGEST_LIFE_MS = 400;

const WRITER = `
import fs from "node:fs";
import { withDatabase } from "./src/state/ledger/database.ts";
import { recordRun } from "./src/state/ledger/record.ts";

const [stateDir, name] = process.argv.slice(2);
const change = { base: "base", files: [] };
fs.writeSync(1, "started\\n");
for (let turn = 0; ; turn++) {
  const tree = name + "." + turn;
  const finding = (_, n) => ({ id: tree + "." + n, gate: "stubs", rule: "stub", file: tree, line: 1 });
  const findings = Array.from({ length: ${FINDINGS_PER_RUN} }, finding);
  const verdict = { status: "fail", profile: "standard", change: { ...change, tree }, gates: [], findings, ms: 1 };
  await withDatabase({ stateDir }, (db) => recordRun(db, verdict, { branch: tree, change, selection: "staged" }));
  fs.writeSync(1, tree + "\\n");
}`;

const folder = scratchFolder();
const program = path.join(folder, "writer.mjs");
fs.symlinkSync(path.resolve("node_modules"), path.join(folder, "node_modules"));
const stdin = { contents: WRITER, resolveDir: "." };
buildSync({ stdin, outfile: program, bundle: true, format: "esm", platform: "node", packages: "external" });

const acknowledged = [];
let kills = 0;

async function writeUntilKilled(name) {
  const child = spawn(process.execPath, [program, folder, name], { stdio: ["ignore", "pipe", "inherit"] });
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  child.stdout.once("data", () => setTimeout(() => child.kill("SIGKILL"), Math.random() * LONGEST_LIFE_MS));
  const [, signal] = await once(child, "close");
  assert.equal(signal, "SIGKILL", "A writer ended by itself.");
  acknowledged.push(...output.split("\n").slice(1, -1));
}

await Promise.all(
  Array.from({ length: WRITERS }, async () => {
    while (kills < KILLS) await writeUntilKilled(String(kills++));
  }),
);

const db = new Database(path.join(folder, "ledger.db"));
const runs = db
  .prepare("SELECT tree, (SELECT count(*) FROM findings WHERE run = r.id) AS n FROM runs r")
  .all();
const recorded = new Set(runs.map(({ tree }) => tree));
const lost = acknowledged.filter((tree) => !recorded.has(tree)).length;
const partial = runs.filter(({ n }) => n !== FINDINGS_PER_RUN).length;
const [{ integrity_check: integrity }] = db.prepare("PRAGMA integrity_check").all();
console.log({ writers: WRITERS, kills, acknowledged: acknowledged.length, recorded: runs.length });
console.log({ lost, partial, integrity });
assert.ok(acknowledged.length > 0 && lost === 0 && partial === 0 && integrity === "ok");
