// Runs Proofmark, gitleaks and secretlint on the same labelled inputs, and counts secrets found and false alarms.
//
// Usage: node bench/secrets.mjs FOLDER [--gitleaks PROGRAM] [--secretlint PROGRAM] [--cases]
//
// FOLDER holds `secret/` and `clean/`, and each of those holds one folder for each case:
//
//   FOLDER/secret/docker-env/Dockerfile          a case that holds a secret
//   FOLDER/clean/translated-label/i18n/de.json   a case that only looks as if it did
//
// A case's folder stands for the root of a repository, and may hold any number of files. A tool flags a case if
// it reports anything in it, blocking or not. The tools see the cases under numbers, so no label can sway them.
// Each runs with its default rules; secretlint needs @secretlint/secretlint-rule-preset-recommend installed
// beside it. --cases also lists what each tool missed or wrongly flagged.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../scripts/lib/example.mjs";
import { ENVIRONMENT, PROOFMARK } from "./lib/measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { gitleaks: { type: "string" }, secretlint: { type: "string" }, cases: { type: "boolean" } },
});
if (positionals.length !== 1)
  fail("Usage: node bench/secrets.mjs FOLDER [--gitleaks PROGRAM] [--secretlint PROGRAM] [--cases]");

const scratch = fs.realpathSync(scratchFolder());
const root = path.join(scratch, "cases");
const cases = ["secret", "clean"].flatMap(casesOf);
for (const [number, { folder }] of cases.entries())
  fs.cpSync(folder, path.join(root, String(number)), { recursive: true });

// Proofmark comes last, as it needs a repository that the others should not read.
const peers = {
  ...(values.gitleaks && { gitleaks: gitleaks(path.resolve(values.gitleaks)) }),
  ...(values.secretlint && { secretlint: secretlint(path.resolve(values.secretlint)) }),
};
const findings = proofmark();
const flaggedFiles = {
  proofmark: findings.map(({ file }) => file),
  "proofmark, blocking only": findings.filter(({ blocking }) => blocking).map(({ file }) => file),
  ...peers,
};

console.log("| Tool | Secrets found | False alarms |\n|---|---|---|");
const mistakes = Object.entries(flaggedFiles).flatMap(([tool, files]) => {
  const numbers = new Set(
    files.map((file) => path.relative(root, path.resolve(root, file)).split(path.sep)[0]),
  );
  const judged = cases.map((one, number) => ({ ...one, isFlagged: numbers.has(String(number)) }));
  const share = (label) => {
    const labelled = judged.filter((one) => one.label === label);
    return `${labelled.filter(({ isFlagged }) => isFlagged).length} of ${labelled.length}`;
  };
  console.log(`| ${tool} | ${share("secret")} | ${share("clean")} |`);
  return judged
    .filter(({ label, isFlagged }) => isFlagged !== (label === "secret"))
    .map(({ name, isFlagged }) => `${tool}: ${isFlagged ? "false alarm on" : "missed"} ${name}`);
});
if (values.cases) console.log(["", ...mistakes].join("\n"));

function casesOf(label) {
  const parent = path.join(positionals[0], label);
  if (!fs.existsSync(parent)) fail(`${parent} is missing. The top of bench/secrets.mjs gives the layout.`);
  return fs.readdirSync(parent, { withFileTypes: true }).map((entry) => {
    const folder = path.join(parent, entry.name);
    if (!entry.isDirectory()) fail(`${folder} is no folder. Give each case a folder of its own.`);
    return { label, name: entry.name, folder };
  });
}

function proofmark() {
  run(["git", "init", "--quiet"]);
  run(["git", "commit", "--quiet", "--allow-empty", "--message", "Start"]);
  run(["git", "add", "--all", "--force"]);
  return JSON.parse(run([...PROOFMARK, "scan", "--staged", "--only", "secrets", "--json"], [0, 1])).findings;
}

function gitleaks(program) {
  const report = path.join(scratch, "gitleaks.json");
  run([program, "dir", ".", "--exit-code", "0", "--report-format", "json", "--report-path", report]);
  return JSON.parse(fs.readFileSync(report, "utf8")).map(({ File }) => File);
}

function secretlint(program) {
  const [settings, report] = ["secretlintrc.json", "secretlint.json"].map((name) => path.join(scratch, name));
  fs.writeFileSync(
    settings,
    JSON.stringify({ rules: [{ id: "@secretlint/secretlint-rule-preset-recommend" }] }),
  );
  run([program, "**/*", "--secretlintrc", settings, "--format", "json", "--output", report]);
  const results = JSON.parse(fs.readFileSync(report, "utf8"));
  return results.filter(({ messages }) => messages.length > 0).map(({ filePath }) => filePath);
}

/** A tool that fails must not count as one that found nothing. */
function run([program, ...args], codes = [0]) {
  const options = { cwd: root, env: ENVIRONMENT, encoding: "utf8", maxBuffer: 2 ** 30 };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  if (!codes.includes(status)) fail(`${program} failed: ${error?.message ?? stderr + stdout}`);
  return stdout;
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
