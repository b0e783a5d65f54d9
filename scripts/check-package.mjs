// Installs the package outside the checkout in the ways that users do, and has each copy judge the example.
// Usage: node scripts/check-package.mjs [WAY...]. Installs from git see only what is committed.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { changeExample, commitExample, INTENT, scratchFolder } from "./lib/example.mjs";
import { GRAMMARS } from "./lib/grammars.mjs";
import { npm } from "./lib/npm.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const scratch = scratchFolder();
const gitUrl = () => `git+${pathToFileURL(ROOT)}#${run("git", ["rev-parse", "HEAD"], { cwd: ROOT }).trim()}`;

const WAYS = {
  tarball: { source: pack, flags: ["--ignore-scripts"] },
  "tarball-global": { source: pack, flags: ["--global"] },
  git: { source: gitUrl, flags: [] },
  "git-global": { source: gitUrl, flags: ["--global"] },
};

const CONSUMER = `import { judge, type Verdict } from "proofmark";
const verdict: Verdict = await judge({ cwd: "." });
// @ts-expect-error The status is one of a few words, which it would not be if the types fell back to any.
verdict.status = "maybe";
`;

/** For each grammar: an extension, a statement that holds a string, and how a comment starts. */
const SAMPLES = {
  javascript: ["js", 'export const a = "_";', "//"],
  typescript: ["ts", 'export const a: string = "_";', "//"],
  tsx: ["tsx", 'export const a = <b title="_" />;', "//"],
  bash: ["sh", 'a="_"', "#"],
  c: ["c", 'char *a = "_";', "//"],
  cpp: ["cpp", 'auto a = "_";', "//"],
  go: ["go", 'package a; var a = "_"', "//"],
  java: ["java", 'class A { String a = "_"; }', "//"],
  kotlin: ["kt", 'val a = "_"', "//"],
  php: ["php", '<?php $a = "_";', "//"],
  python: ["py", 'a = "_"', "#"],
  ruby: ["rb", 'a = "_"', "#"],
  rust: ["rs", 'const A: &str = "_";', "//"],
  swift: ["swift", 'let a = "_"', "//"],
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS);
const unknown = chosen.find((name) => !Object.hasOwn(WAYS, name));
if (unknown) {
  console.error(`"${unknown}" is not a way to install. Choose from: ${Object.keys(WAYS).join(", ")}.`);
  process.exit(2);
}

checkLockFile();
console.log("ok  the lock file has every platform's native packages");
for (const name of chosen) {
  const started = performance.now();
  checkWay(path.join(scratch, name), WAYS[name]);
  console.log(`ok  ${name} (${Math.round((performance.now() - started) / 1000)}s)`);
}

function run(program, args, options) {
  return execFileSync(program, args, { encoding: "utf8", ...options });
}

/** npm can drop other platforms' optional packages from the lock file, which breaks `npm ci` there. */
function checkLockFile() {
  const { packages } = JSON.parse(fs.readFileSync(path.join(ROOT, "package-lock.json"), "utf8"));
  const locked = new Set(Object.keys(packages).map((folder) => folder.split("node_modules/").at(-1)));
  const optional = Object.values(packages).flatMap((entry) => Object.keys(entry.optionalDependencies ?? {}));
  const missing = optional.filter((name) => !locked.has(name));
  assert.deepEqual(
    missing,
    [],
    `package-lock.json lacks ${missing.join(", ")}. Make it again with no node_modules.`,
  );
}

function pack() {
  const packed = () => fs.readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  if (!packed()) npm(["pack", "--pack-destination", scratch], { cwd: ROOT });
  return path.join(scratch, packed());
}

function checkWay(folder, { source, flags }) {
  const prefix = path.join(folder, "installed");
  const isGlobal = flags.includes("--global");
  fs.mkdirSync(path.join(prefix, "lib"), { recursive: true });
  npm(["install", "--prefix", prefix, "--prefer-offline", "--no-audit", ...flags, source()], { cwd: prefix });

  const installed = path.join(prefix, isGlobal ? "lib" : "", "node_modules/proofmark");
  const notices = fs.readFileSync(path.join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  assert.match(notices, /^zod \d/m);
  for (const name of GRAMMARS) assert.match(notices, RegExp(`^tree-sitter-${name}$`, "m"));

  const example = commitExample(folder);
  const command = path.join(prefix, isGlobal ? "bin" : "node_modules/.bin", "proofmark");
  checkCommand(command, example);
  checkGrammars(command, example);
  if (!isGlobal) checkLibrary(prefix, example);
  fs.rmSync(folder, { recursive: true });
}

function blockedVerdict(command, args, example) {
  const { status, stdout, stderr, error } = spawnSync(command, [...args, "--json"], {
    ...example,
    encoding: "utf8",
  });
  assert.equal(status, 1, `proofmark ${args.join(" ")} did not block: ${error ?? stdout + stderr}`);
  return JSON.parse(stdout);
}

function checkCommand(command, example) {
  changeExample(example);
  const { gates } = blockedVerdict(command, ["run", "--intent", INTENT], example);
  const failed = gates.filter((row) => row.result === "FAIL");
  assert.deepEqual(
    failed.map((row) => row.gate),
    ["behaviour"],
  );
}

/** Only a grammar can tell the comment on line 2 from the same words in the string on line 1. */
function checkGrammars(command, example) {
  assert.deepEqual(
    GRAMMARS.filter((name) => !SAMPLES[name]),
    [],
    "A grammar has no sample.",
  );
  const files = Object.values(SAMPLES).map(([extension, statement, comment]) => {
    const elision = `${comment} ... rest of the code unchanged ...`;
    const file = `sample.${extension}`;
    fs.writeFileSync(path.join(example.cwd, file), `${statement.replace("_", elision)}\n${elision}\n`);
    return file;
  });
  const { findings } = blockedVerdict(command, ["run", "--only", "stubs"], example);
  assert.deepEqual(
    findings.map(({ file, line }) => `${file}:${line}`).sort(),
    files.map((file) => `${file}:2`).sort(),
  );
}

function checkLibrary(prefix, { cwd, env }) {
  const script =
    'import { judge } from "proofmark"; console.log((await judge({ cwd: process.argv[1] })).status);';
  assert.equal(
    run(process.execPath, ["--input-type=module", "--eval", script, cwd], { cwd: prefix, env }),
    "fail\n",
  );

  fs.writeFileSync(path.join(prefix, "consumer.mts"), CONSUMER);
  const tsc = path.join(ROOT, "node_modules/typescript/bin/tsc");
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--lib", "es2022"];
  run(process.execPath, [tsc, ...options, "consumer.mts"], { cwd: prefix, stdio: "inherit" });
}
