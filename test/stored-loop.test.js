// fixtures/stored-v1/loop is a backlog loop that the first release left waiting. Item 001 is committed. Item 002 was
// built and repaired once, and one of its three review tasks is answered. The prompts are cut to their first lines.
// Never regenerate or edit it: a test that fails here has found a change that would break users' stored work.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { featureStatus, fix, nextTasks, runLoop, submitTask } from "../src/index.ts";
import { emptyProject } from "./support/project.js";

const BRANCH = ".git/proofmark/branches/747354f83eb6b671";
const TASKS = `${BRANCH}/agent/tasks.json`;
const sample = (name) => new URL(`fixtures/stored-v1/loop/${name}`, import.meta.url);

// CI has no agent to wait for.
beforeEach(() => vi.stubEnv("CI", undefined));
afterEach(() => vi.unstubAllEnvs());

/** The journal names its commit, so the history is imported with the ids that it had. */
function stored() {
  const repo = emptyProject();
  const input = fs.readFileSync(sample("history.fast-export"));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.root, input });
  repo.git("reset", "--hard", "--quiet");
  fs.cpSync(sample("project"), repo.root, { recursive: true });
  fs.cpSync(sample("state"), repo.path(".git/proofmark"), { recursive: true });
  return { repo, cwd: repo.root };
}

const loop = ({ cwd }) => runLoop({ cwd, feature: "post" });
const repair = ({ cwd }) => fix({ cwd, only: ["syntax"] });

test("a backlog keeps its progress, and an item its commit", async () => {
  expect((await featureStatus({ cwd: stored().cwd, feature: "post" })).items).toMatchObject([
    { id: "001", status: "done", commit: "fd7d8bffbc709b5e6c6e58e4f0a270fab42e84f2" },
    { id: "002", status: "pending", commit: null },
    { id: "003", status: "blocked", blockedReason: "No carrier is chosen." },
  ]);
});

test("the loop goes on with the item in hand, and does not build it again", async () => {
  const { repo, cwd } = stored();
  expect(await loop({ cwd })).toMatchObject({
    status: "waiting",
    message: expect.stringContaining("Item 002 is in the working tree"),
  });
  expect(fs.existsSync(repo.path(".git/builder-calls"))).toBe(false);
});

test("the fix loop's attempts still count", async () => {
  expect((await repair(stored())).fix.attempts).toMatchObject([{ edits: [{ path: "rates.js" }] }]);
});

test("open tasks can still be answered, and an earlier reply is kept", async () => {
  const { repo, cwd } = stored();
  const [answered] = JSON.parse(repo.read(TASKS)).entries;
  const { tasks } = await nextTasks({ cwd });
  expect(tasks.map(({ pass }) => pass)).toEqual(["adversarial", "structure"]);
  expect(await submitTask(tasks[0].id, '{"findings": []}', { cwd })).toEqual({ remaining: 1 });
  expect(JSON.parse(repo.read(TASKS)).entries).toContainEqual(answered);
});

test.each([
  ["specs/post/backlog.json", loop],
  [".git/proofmark/loop.json", loop],
  [`${BRANCH}/fix.json`, repair],
  [TASKS, nextTasks],
])("%s from a newer release is refused by name, and left as it is", async (file, use) => {
  const { repo, cwd } = stored();
  const text = repo.read(file).replace(/(ersion": ?"?)1/, "$12");
  repo.write({ [file]: text });
  const { message } = await use({ cwd }).catch((error) => error);
  expect(message).toContain(file);
  expect(message).toMatch(/newer Proofmark|only version that this Proofmark reads/);
  expect(repo.read(file)).toBe(text);
});
