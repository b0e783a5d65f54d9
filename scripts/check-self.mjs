// Has the built CLI judge this repository: the scans on every file, then mutation on all that
// `mutation.include` lists in proofmark.yaml, or on the paths given.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratchFolder } from "./lib/example.mjs";

const paths = process.argv.slice(2);
const file = path.join(scratchFolder(), "verdict.json");

judge(["scan", "--full"], ["PASS", "WARN"]);
judge(["run", "--full", "--only", "mutation", ...paths], ["PASS"]);

/** Proofmark exits 0 when a gate skips or leaves a gap, as at the end of a budget. Here those fail too. */
function judge(command, accepted) {
  // A waiver is reviewed with the change that adds it, and the report lists it.
  const flags = ["--no-cache", "--accept-waivers", "--format", "json", "--output", file];
  const { status } = spawnSync(process.execPath, ["dist/proofmark.js", ...command, ...flags], {
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (status !== 0) process.exit(status ?? 1);

  const { gates } = JSON.parse(fs.readFileSync(file, "utf8"));
  const unfinished = gates.filter(({ result }) => !accepted.includes(result));
  for (const { gate, result, reason } of unfinished)
    console.error(`${gate} is ${result}, which is not enough: ${reason}`);
  if (unfinished.length > 0) process.exit(1);
}
