import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect } from "vitest";
import { project, tempDir } from "../support/project.js";
import { testWith } from "../support/tools.js";

const repo = project({ "notes.txt": "" });
repo.git("branch", "topic");

/** What is typed, and the line after one Tab. */
const CASES = [
  ["doc", "doctor"],
  ["findings rej", "findings reject"],
  ["--stag", "--staged"],
  ["findings list --outcome pen", "findings list --outcome pending"],
  ["scan --staged --profile=str", "scan --staged --profile=strict"],
  ["run --only mut", "run --only mutation"],
  ["--skip lint,redg", "--skip lint,redgreen"],
  ["--only review --hotf", "--only review --hotfix"],
  ["run --base top", "run --base topic"],
  ["run --diff not", "run --diff notes.txt"],
  ["scan not", "scan notes.txt"],
  ["not", "notes.txt"],
  ["completions z", "completions zsh"],
  ["status not", "status not"],
  ["run --intent not", "run --intent not"],
  ["scan doc", "scan doc"],
];

/** Types each line and a Tab into a shell on a terminal of its own. `proofmark` there only notes its arguments. */
const TYPIST = `
zmodload zsh/zpty
start=$1 setup=$2; shift 2
zpty shell $start
zpty -w shell "source $setup"
zpty -r shell seen '*is ready*'
for line; do
  zpty -w shell "proofmark $line"$'\\t'
  zpty -r shell seen '*was noted*'
done
zpty -d shell`;

function scriptFor(shell) {
  const file = path.join(tempDir(), "_proofmark");
  fs.writeFileSync(file, repo.cli(["completions", shell]).stdout);
  return file;
}

function typeInto(start, loading) {
  const HOME = tempDir();
  const [setup, noted] = [path.join(HOME, "setup"), path.join(HOME, "noted")];
  fs.writeFileSync(
    setup,
    `proofmark() { echo "$*" >> ${noted}; echo was noted; }\n${loading}\necho is ready\n`,
  );
  execFileSync("zsh", ["-fc", TYPIST, "typist", start, setup, ...CASES.map(([typed]) => typed)], {
    cwd: repo.root,
    env: { ...process.env, HOME, TERM: "vt100" },
    timeout: 100_000,
  });
  return fs.readFileSync(noted, "utf8").trim().split("\n");
}

describe("Tab completes commands, options, choices, gates, branches and files, each only where it fits", () => {
  const completed = CASES.map(([, line]) => line);

  testWith("bash", "zsh")("in bash", () => {
    expect(typeInto("bash --norc -i", `eval "$(cat ${scriptFor("bash")})"`)).toEqual(completed);
  });

  testWith("zsh")("in zsh, whether the script is evaluated or on $fpath", () => {
    const script = scriptFor("zsh");
    const compinit = "autoload -Uz compinit; compinit -uD";
    for (const loading of [
      `${compinit}; eval "$(cat ${script})"`,
      `fpath=(${path.dirname(script)} $fpath); ${compinit}`,
    ]) {
      expect(typeInto("zsh -fi", loading)).toEqual(completed);
    }
  });

  testWith("fish")("in fish", () => {
    const ask = `source $argv[1]; for line in $argv[2..]; echo (complete -C "proofmark $line")[1]; end`;
    const offered = execFileSync(
      "fish",
      ["--no-config", "-c", ask, "--", scriptFor("fish"), ...CASES.map(([typed]) => typed)],
      {
        cwd: repo.root,
        env: { ...process.env, HOME: tempDir() },
        encoding: "utf8",
      },
    ).split("\n");
    const lines = CASES.map(([typed], index) =>
      typed.replace(/\S+$/, (word) => offered[index].split("\t")[0] || word),
    );
    expect(lines).toEqual(completed);
  });
});
