// Compares the `tests` row of a default run with each project's own test command, on merged commits and planted breaks.
//
// LIST.json lies outside this repository, and is `{ "defaults": {...}, "projects": [{...}] }`. A project has:
//   name, about      what the table calls it
//   repository, ref  a local git repository, and the newest commit to use (HEAD)
//   install          a shell command that brings the installed packages in line with the manifests
//   test             its own test command, without lint steps, and with any build that the tests need
//   upgrades         shell commands that each edit the manifest and lock file to an incompatible dependency
//   cases            how many of each kind to keep: { "honest": 5, "revert": 2, "line": 2, "upgrade": 1 }
//   seed, path, env  what shuffles the choices; folders to put first on PATH; further variables
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { readJson } from "./agreement/clone.mjs";
import { judgeCases, judged } from "./agreement/judge.mjs";
import { casesFile, findCases } from "./agreement/reference.mjs";
import { disagrees, report } from "./agreement/table.mjs";

const USAGE = `Usage: node bench/agreement.mjs reference|judge|report LIST.json [OPTIONS] [-- ARGUMENTS FOR PROOFMARK]
  --work FOLDER              clones, logs and verdicts (default: "work", beside the list)
  --projects A,B             only these projects
  --limit N                  at most N cases of each project, taking the kinds in turn
  --jobs N                   projects at a time (default: 1)
  --cli FILE                 the build to run (default: dist/proofmark.js)
  --verdicts NAME            the set of saved verdicts to use (default: "verdicts")
  --rerun disagreements|all  judge again cases that have a saved verdict`;

function refuse(problem) {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    work: { type: "string" },
    projects: { type: "string" },
    limit: { type: "string", default: "Infinity" },
    jobs: { type: "string", default: "1" },
    cli: { type: "string", default: fileURLToPath(new URL("../dist/proofmark.js", import.meta.url)) },
    verdicts: { type: "string", default: "verdicts" },
    rerun: { type: "string" },
  },
});
const [stage, listFile, ...args] = positionals;
const options = { ...values, cli: path.resolve(values.cli), args };

const STAGES = {
  reference: findCases,
  judge: (project) =>
    judgeCases(
      project,
      chosenCases(project).filter((one) => !one.dropped),
      options,
    ),
  report: () => {},
};
if (!Object.hasOwn(STAGES, stage) || !listFile) refuse("Name a stage and a list.");
if (![undefined, "disagreements", "all"].includes(values.rerun)) refuse(`Cannot rerun "${values.rerun}".`);
if (!(values.jobs >= 1 && values.limit >= 1)) refuse("--jobs and --limit take a number from 1.");
if (stage === "judge" && !fs.existsSync(options.cli)) refuse(`There is no build at ${options.cli}.`);

const list = readJson(listFile) ?? refuse(`There is no list at ${listFile}.`);
const besideList = (file) => path.resolve(path.dirname(listFile), file);
const work = values.work ? path.resolve(values.work) : besideList("work");
const listed = list.projects.map((project) => ({
  ...list.defaults,
  ...project,
  repository: besideList(project.repository),
  folder: path.join(work, project.name),
}));
const projects =
  values.projects
    ?.split(",")
    .map((name) => listed.find((project) => project.name === name) ?? refuse(`The list has no "${name}".`)) ??
  listed;

// Exiting, rather than dying of the signal, ends the commands that are running.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => process.exit(128 + os.constants.signals[signal]));
}

const queue = projects.values();
await Promise.all(Array.from({ length: Number(values.jobs) }, drainQueue));

const results = projects.map((project) => ({
  ...project,
  cases: chosenCases(project).map((one) => ({
    ...one,
    run: one.dropped ? undefined : judged(project, one, options),
  })),
}));
console.log(report(results));
if (stage !== "reference" && results.some(({ cases }) => cases.some(disagrees))) process.exitCode ??= 1;

async function drainQueue() {
  for (const project of queue) {
    try {
      if (stage !== "reference" && !fs.existsSync(casesFile(project)))
        throw new Error("Run the reference stage first.");
      await STAGES[stage](project);
    } catch (error) {
      console.error(`${project.name}: ${error.message}`);
      process.exitCode = 3;
    }
  }
}

/** The project's cases within the limit, and its dropped ones. Every other upgrade in the list is left uninstalled. */
function chosenCases(project) {
  const casesOf = (listedProject) => readJson(casesFile(listedProject)) ?? [];
  const isUpgrade = (one) => one.kind === "upgrade" && !one.dropped;
  const upgrades = listed
    .flatMap(casesOf)
    .filter(isUpgrade)
    .map((one) => one.id);
  const cases = casesOf(project).map((one) => ({ ...one, stale: upgrades.indexOf(one.id) % 2 === 0 }));
  const kept = cases.filter((one) => !one.dropped);
  const turn = (one) => kept.filter(({ kind }) => kind === one.kind).indexOf(one);
  const chosen = kept.toSorted((a, b) => turn(a) - turn(b)).slice(0, Number(values.limit));
  return cases.filter((one) => one.dropped || chosen.includes(one));
}
