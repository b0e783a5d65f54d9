// Replays a repository's history through `scan`, to count false alarms on work that its maintainers accepted.
// Usage: node bench/replay.mjs REPOSITORY [--commits 100] [--skip 0] [--only GATES] [--all]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { judge } from "../dist/index.mjs";
import { scratchFolder } from "../scripts/lib/example.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "100" },
    skip: { type: "string", default: "0" },
    only: { type: "string" },
    all: { type: "boolean", default: false },
  },
});
if (positionals.length !== 1) {
  console.error("Usage: node bench/replay.mjs REPOSITORY [--commits 100] [--skip 0] [--only GATES] [--all]");
  process.exit(2);
}

// Moving HEAD in a clone that borrows the objects leaves the repository itself untouched.
const clone = path.join(scratchFolder(), "clone");
execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", positionals[0], clone]);
const git = (...args) => execFileSync("git", args, { cwd: clone, encoding: "utf8" }).trim();

const totals = { commits: 0, blocked: 0, warned: 0, undecided: 0, partial: 0 };
for (const { id, subject } of history()) {
  fs.writeFileSync(path.join(clone, ".git/HEAD"), `${id}\n`);
  const change = { kind: "base", ref: `${id}~1` };
  const verdict = await judge({
    cwd: clone,
    job: "scan",
    change,
    only: values.only?.split(","),
    cache: false,
  }).catch((error) => console.log(`${id.slice(0, 10)} could not be read: ${error.message}`));
  totals.commits++;
  if (!verdict) {
    totals.undecided++;
    continue;
  }
  const shown = verdict.findings.filter(
    (finding) => values.all || finding.blocking || finding.severity !== "P3",
  );
  const doubts = verdict.gates.flatMap(({ gaps = [], faults = [] }) => [...gaps, ...faults]);
  totals.blocked += verdict.status === "fail";
  totals.warned += verdict.findings.some((finding) => !finding.blocking && finding.severity !== "P3");
  totals.undecided += verdict.status === "error";
  totals.partial += verdict.gates.some((row) => row.result === "PARTIAL");
  if (shown.length + doubts.length > 0) console.log(`${id.slice(0, 10)} ${subject}`);
  for (const { blocking, severity, gate, rule, file, line, issue } of shown) {
    console.log(`  ${blocking ? "BLOCKS" : severity} ${gate}/${rule} ${file}:${line} ${issue}`);
  }
  for (const doubt of doubts) console.log(`  unchecked: ${doubt}`);
}
console.log(JSON.stringify(totals));

/** What was merged into the main line, newest first. Bots' dependency bumps would flatter the rate. */
function history() {
  const skip = Number(values.skip);
  return git("log", "--first-parent", "--min-parents=1", "--format=%H%x00%an%x00%s")
    .split("\n")
    .map((entry) => entry.split("\0"))
    .filter(([, author, subject]) => !/\[bot\]|dependabot|renovate/i.test(`${author} ${subject}`))
    .slice(skip, skip + Number(values.commits))
    .map(([id, , subject]) => ({ id, subject }));
}
