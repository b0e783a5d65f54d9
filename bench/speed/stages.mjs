// What is timed on one commit. The commit's change is laid over its parent, uncommitted, as a developer would have it.
import fs from "node:fs";
import path from "node:path";
import { findCases } from "../behaviour/cases.mjs";
import { PROOFMARK } from "../lib/measure.mjs";
import { watched } from "../lib/watched.mjs";

const CANDIDATES_PER_COMMIT = 4;
const MUTATE = path.join(import.meta.dirname, "mutate.mjs");

export const STAGES = { whole: timeWholeRun, mutation: timeMutation };

export async function pickCommits(clone) {
  const { project } = clone;
  clone.git(["checkout", "--quiet", "--force", "--detach", project.ref]);
  const installed = await shell(clone, project.install ?? "true");
  if (installed.code !== 0) throw new Error(`${project.name} cannot be installed:\n${installed.stderr}`);
  const cases = { [project.hasInlineTests ? "timed" : "mutants"]: project.commits * CANDIDATES_PER_COMMIT };
  const picked = [];
  for (const { id } of findCases(clone, { ...project, cases })) {
    if (picked.length === project.commits) break;
    layChange(clone, id);
    const checks = `${project.install ?? "true"}; ${project.test}`;
    const isGreen = changedLines(clone).size > 0 && (await shell(clone, checks)).code === 0;
    if (isGreen) picked.unshift(id);
  }
  return picked;
}

/** Builds are warm from the parent for the project's own checks. Proofmark has only what earlier commits left it. */
async function timeWholeRun(clone, commit) {
  const { test, lint = "true", install = "true" } = clone.project;
  layChange(clone, commit);
  await shell(clone, install);
  clone.git(["checkout", "--quiet", "--force", "-B", "main", `${commit}^`]);
  await shell(clone, `${test}; ${lint}`);
  layChange(clone, commit);
  const own = { testMs: (await shell(clone, test)).ms, lintMs: (await shell(clone, lint)).ms };
  const first = await proofmark(clone, [...PROOFMARK, "--json"]);
  editOneLine(clone);
  return { ...own, first, again: await proofmark(clone, [...PROOFMARK, "--json"]) };
}

/** Neither side may use an earlier result. Both find the build caches warm. No peer looks for killing calls, so ours do not. */
async function timeMutation(clone, commit) {
  const { peer, peerOptions, install = "true", peerInstall = "true" } = clone.project;
  layChange(clone, commit);
  await shell(clone, `${install}; ${peerInstall}`);
  // Mutation follows a run of the tests, which leaves a copy and its builds behind.
  await proofmark(clone, [...PROOFMARK, "--json", "--only", "tests"]);
  const ours = await proofmark(clone, [process.execPath, MUTATE]);
  const { runPeer } = await import(`./peers/${peer}.mjs`);
  const run = (command) => watched(command, clone.root, clone.env);
  return { ours, theirs: await runPeer({ clone, changed: changedLines(clone), options: peerOptions, run }) };
}

function shell(clone, command) {
  return watched(["sh", "-c", command], clone.root, clone.env);
}

async function proofmark(clone, command) {
  const { stdout, stderr, ms, megabytes } = await watched(command, clone.root, clone.env);
  if (!stdout) throw new Error(`Proofmark gave no verdict:\n${stderr}`);
  const { status, gates, findings } = JSON.parse(stdout);
  const weak = findings.filter(({ gate }) => gate === "mutation").map(({ file, line }) => `${file}:${line}`);
  const mutants = gates.find(({ gate }) => gate === "mutation")?.mutants?.total ?? 0;
  return { ms, megabytes, status, gates, mutants, weakLines: [...new Set(weak)] };
}

function layChange(clone, commit) {
  clone.git(["checkout", "--quiet", "--force", "-B", "main", commit]);
  clone.git(["reset", "--quiet", "--soft", `${commit}^`]);
}

/** The lines that the change writes, by source file. */
function changedLines(clone) {
  const { source, tests } = clone.project;
  const isSource = (file) => new RegExp(source).test(file) && !new RegExp(tests).test(file);
  const files = clone.git(["diff", "HEAD", "--name-only", "-z"]).split("\0").filter(isSource);
  const linesOf = (file) =>
    [...clone.git(["diff", "HEAD", "-U0", "--", file]).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].flatMap(
      ([, first, length = 1]) => Array.from({ length }, (_, at) => Number(first) + at),
    );
  return new Map(files.map((file) => [file, linesOf(file)]).filter(([, lines]) => lines.length > 0));
}

/** A comment is valid in every language, and Proofmark takes the function that holds it for edited. */
function editOneLine(clone) {
  const [[file, numbers]] = changedLines(clone);
  const target = path.join(clone.root, file);
  const lines = fs.readFileSync(target, "utf8").split("\n");
  const isStatement = (number) => /^\s+(if|return|for|let|const|var)\b/.test(lines[number - 1]);
  const at = (numbers.find(isStatement) ?? numbers[0]) - 1;
  lines.splice(at, 0, `${/^\s*/.exec(lines[at])[0]}${file.endsWith(".py") ? "#" : "//"} Edited.`);
  fs.writeFileSync(target, lines.join("\n"));
}
