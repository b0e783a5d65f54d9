// Times whole runs on real commits beside the project's own checks, and the mutation gate beside a peer tool.
//
// LIST.json lies outside this repository, and is `{ "defaults": {...}, "projects": [{...}] }`. A project has:
//   name, language    what the table calls it, and the row that it counts towards
//   repository, ref   a local git repository, and the newest commit to use
//   install           a shell command that installs the packages that the checked-out commit needs
//   test, lint        shell commands that run its own tests and its own linters
//   source, tests     patterns for the paths of its source and of its tests
//   commits           how many to time: the newest that change both, and with which its own checks pass
//   hasInlineTests    its tests are in the source files, so a commit need change only source
//   peer              the name of a file in speed/peers, with `peerOptions` for it and a `peerInstall` command
//   path, env         folders to put first on PATH, and further variables
//
// Nothing else may run on the machine meanwhile.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { Clone, readJson, writeJson } from "./agreement/clone.mjs";
import { readProjects } from "./lib/projects.mjs";
import { pickCommits, STAGES } from "./speed/stages.mjs";
import { report } from "./speed/table.mjs";

const USAGE =
  "Usage: node bench/speed.mjs LIST.json [--projects A,B] [--stages whole,mutation] [--results NAME] [--report]";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    projects: { type: "string" },
    stages: { type: "string", default: Object.keys(STAGES).join() },
    results: { type: "string", default: "results" },
    report: { type: "boolean" },
  },
});
const projects = readProjects(positionals[0], values.projects, USAGE);
const commitsFile = ({ folder }) => path.join(folder, "commits.json");
const resultFile = ({ folder }, stage, commit) =>
  path.join(folder, values.results, `${stage}-${commit}.json`);

// A commit that has a saved result is not timed again, so an interrupted run can go on.
for (const project of values.report ? [] : projects) {
  const clone = new Clone(project, "clone");
  if (!fs.existsSync(commitsFile(project))) writeJson(commitsFile(project), await pickCommits(clone));
  for (const stage of values.stages.split(",").filter(Boolean)) {
    for (const commit of readJson(commitsFile(project))) {
      const file = resultFile(project, stage, commit);
      if (!fs.existsSync(file)) writeJson(file, { commit, ...(await STAGES[stage](clone, commit)) });
    }
  }
}

const resultsOf = (stage) =>
  projects.flatMap((project) =>
    (readJson(commitsFile(project)) ?? [])
      .flatMap((commit) => readJson(resultFile(project, stage, commit)) ?? [])
      .map((result) => ({ project, ...result })),
  );
console.log(report(resultsOf("whole"), resultsOf("mutation")));
