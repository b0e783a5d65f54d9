import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { vi } from "vitest";
import { checkoutRoot, tempDir } from "./project.js";

export function isRunning(pid) {
  const state = spawnSync("ps", ["-o", "state=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

export const eventually = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 25 });

/** The process ids that a command writes to `file`, once it has. */
export async function pidsIn(file) {
  await eventually(() => fs.existsSync(file) && fs.readFileSync(file, "utf8").endsWith("\n"));
  return fs.readFileSync(file, "utf8").trim().split(/\s+/).map(Number);
}

/** Starts a module in a process of its own, for a test to kill. It may import from "./src/". */
export function startModule(contents) {
  const outfile = path.join(tempDir(), "main.mjs");
  const stdin = { contents, resolveDir: checkoutRoot };
  // So that it finds the files that ship with Proofmark.
  const define = { "import.meta.url": JSON.stringify(import.meta.url) };
  buildSync({ stdin, outfile, define, bundle: true, format: "esm", platform: "node", target: "node20" });
  return spawn(process.execPath, [outfile], { cwd: path.dirname(outfile) });
}
