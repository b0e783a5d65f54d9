// Replays real commits through the behaviour gate: fixes without their new tests, refactorings, and ordinary work.
//
// LIST.json lies outside this repository, and is `{ "defaults": {...}, "projects": [{...}] }`. A project has:
//   name, repository  what the table calls it, and a local git repository
//   ref, since        the newest commit to use, and the date of the oldest whose tests run with that commit's packages
//   install           a shell command that installs its packages, once, at `ref`
//   source, tests     patterns for the paths of its source and of its tests
//   cases             how many of each kind: { "fix": 8, "refactoring": 8, "ordinary": 30, "mutants": 2, "timed": 3 }
//   settings          Proofmark's configuration for it, with a `test.command`
//   path, env         folders to put first on PATH, and further variables
//
// Judge the `timed` cases apart from the others, with one job.
import { execFile, execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { Clone, readJson, writeJson } from "./agreement/clone.mjs";
import { chooseCases } from "./behaviour/cases.mjs";
import { report } from "./behaviour/table.mjs";
import { readProjects } from "./lib/projects.mjs";

const USAGE =
  "Usage: node bench/behaviour.mjs LIST.json [--projects A,B] [--kinds fix,...] [--jobs N] [--verdicts NAME] [--report]";
const JUDGE = fileURLToPath(new URL("behaviour/judge.mjs", import.meta.url));
const GATES = {
  fix: "behaviour",
  refactoring: "behaviour",
  ordinary: "stubs,integrity,errors,behaviour",
  mutants: "mutation",
  timed: "tests,behaviour",
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    projects: { type: "string" },
    kinds: { type: "string", default: Object.keys(GATES).join() },
    jobs: { type: "string", default: "1" },
    verdicts: { type: "string", default: "verdicts" },
    report: { type: "boolean" },
  },
});
const projects = readProjects(positionals[0], values.projects, USAGE);
const verdictFile = ({ folder }, { kind, id }) => path.join(folder, values.verdicts, `${kind}-${id}.json`);
const casesOf = ({ folder }) => readJson(path.join(folder, "cases.json"));

const queue = projects.values();
if (!values.report) await Promise.all(Array.from({ length: Number(values.jobs) }, drainQueue));
const judged = (project) =>
  (casesOf(project) ?? []).flatMap((one) => readJson(verdictFile(project, one)) ?? []);
console.log(report(projects.map((project) => ({ name: project.name, cases: judged(project) }))));

/** A case that has a saved verdict is not judged again, so an interrupted run can go on. */
async function drainQueue() {
  for (const project of queue) {
    const clone = new Clone(project, "clone");
    const options = { cwd: clone.root, env: clone.env, maxBuffer: 2 ** 28 };
    if (!casesOf(project)) {
      clone.git(["checkout", "--quiet", "--force", "--detach", project.ref]);
      execSync(project.install, { ...options, stdio: ["ignore", 2, 2] });
      writeJson(path.join(project.folder, "cases.json"), await chooseCases(clone));
    }
    for (const one of casesOf(project).filter(({ kind }) => values.kinds.split(",").includes(kind))) {
      if (fs.existsSync(verdictFile(project, one))) continue;
      const judge = async (commit, gates) => {
        const args = [JUDGE, commit, gates, JSON.stringify(project.settings ?? {})];
        return JSON.parse((await promisify(execFile)(process.execPath, args, options)).stdout);
      };
      const result = await judge(one.judged, GATES[one.kind]);
      // A fix for another platform, or of types alone, changes nothing here. Its own tests then pass without it.
      const isMissed = one.undone && !result.verdict.findings.some(({ witness }) => witness);
      const isInert = isMissed && (await judge(one.undone, "tests")).verdict.gates[0].result === "PASS";
      writeJson(verdictFile(project, one), { ...one, ...result, isInert });
    }
  }
}
