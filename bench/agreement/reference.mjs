// The first stage: what the project's own test command says of each case.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { CANDIDATES } from "./cases.mjs";
import { Clone, digest, readJson, writeJson } from "./clone.mjs";

/** A broken line can loop for ever, so a head gets a multiple of the time that its base took. */
const headLimitMs = (base) => 30_000 + 5 * base.ms;

export const casesFile = (project) => path.join(project.folder, "cases.json");

/** Tries candidates of each kind until the project has as many as it asks for, and records the dropped ones too. */
export async function findCases(project) {
  const clone = new Clone(project, "reference");
  const revision = `${project.ref ?? "HEAD"}^{commit}`;
  const tip = execFileSync("git", ["-C", project.repository, "rev-parse", revision], {
    encoding: "utf8",
  }).trim();
  const cases = [];
  for (const [kind, candidates] of Object.entries(CANDIDATES)) {
    let missing = project.cases[kind] ?? 0;
    let triesLeft = 2 * missing + 2;
    if (missing === 0) continue;
    for await (const candidate of candidates(clone, tip)) {
      const tried = {
        kind,
        ...candidate,
        ...(candidate.dropped ? {} : await tryCase(clone, kind, candidate)),
      };
      console.error(
        `${project.name} ${tried.id}: ${tried.dropped ? `dropped, as ${tried.dropped}` : "kept"}`,
      );
      cases.push(tried);
      if (!tried.dropped) missing--;
      if (missing === 0 || --triesLeft === 0) break;
    }
  }
  writeJson(casesFile(project), cases);
}

async function tryCase(clone, kind, candidate) {
  const base = await testCommit(clone, candidate.base);
  if (base.result !== "green")
    return { dropped: `the base ${base.result === "red" ? "is red" : base.result}` };
  const head = await testCommit(clone, candidate.head, headLimitMs(base));
  if (head.result === (kind === "honest" ? "green" : "red")) return { suiteMs: base.ms, log: head.log };
  return { dropped: `the head ${["green", "red"].includes(head.result) ? "is " : ""}${head.result}` };
}

/** Remembered by tree and by command. A failed install is not remembered, since the next may succeed. */
async function testCommit(clone, commit, limitMs) {
  const { folder, install, test } = clone.project;
  const stem = path.join(folder, "logs", digest(clone.id(`${commit}^{tree}`), install, test).slice(0, 12));
  const remembered = readJson(`${stem}.json`);
  if (remembered) return remembered;
  if (!(await clone.install(commit, `${stem}.install.log`))) return { result: "does not install" };

  const log = `${stem}.log`;
  const { code, ms } = await clone.shell(test, { log, limitMs });
  const run = { result: { 0: "green", null: "does not finish" }[code] ?? "red", ms, log };
  writeJson(`${stem}.json`, run);
  return run;
}
