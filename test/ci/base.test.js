import { execFileSync } from "node:child_process";
import { beforeAll, expect, test } from "vitest";
import { githubServer, TOKEN } from "../support/github-server.js";
import { emptyProject, Project, tempDir } from "../support/project.js";
import { checkOut, runAction } from "./runner.js";

const NONE = "0".repeat(40);
let origin;
const id = (revision) => origin.git("rev-parse", revision);

// `topic` leaves `main` at `fork`, and is longer than a first fetch reaches. `replaced` is what a force push removed.
beforeAll(() => {
  origin = emptyProject();
  let time = 0;
  const commit = (branch, ...parents) => {
    const links = parents
      .map((parent, index) => `${index ? "merge" : "from"} refs/heads/${parent}\n`)
      .join("");
    return `commit refs/heads/${branch}\ncommitter T <t@example.com> ${++time} +0000\ndata 0\n${links}\n`;
  };
  const stream = [
    commit("old"),
    commit("fork", "old"),
    commit("replaced", "fork"),
    commit("main", "fork"),
    commit("main"),
    commit("topic", "fork"),
    ...Array.from({ length: 60 }, () => commit("topic")),
    commit("trial", "main", "topic"),
    // A short way to `old` that hides the long way to `fork`.
    commit("side", "old"),
    commit("shortcut", "topic", "side"),
    commit("orphan"),
  ];
  execFileSync("git", ["fast-import", "--quiet"], { cwd: origin.root, input: stream.join("") });
});

const pull = (head) => ({ on: "pull_request", event: { pull_request: { head: { sha: id(head) } } } });
const push = (branch, before) => ({
  on: "push",
  event: { before, repository: { default_branch: "main" } },
  env: { GITHUB_REF: `refs/heads/${branch}`, GITHUB_SHA: id(branch) },
});
const queue = () => ({
  on: "merge_group",
  event: { merge_group: { base_sha: id("main") } },
  env: { GITHUB_SHA: id("trial") },
});

async function findBase(clone, { env, ...run }) {
  const world = { github: await githubServer() };
  return runAction(clone, world, {
    ...run,
    env: { GITHUB_BASE_REF: "main", ...env },
    only: ["prepare", "base"],
  });
}

test.each([
  ["a pull request's trial merge", "trial", () => pull("topic"), "main"],
  ["a pull request's own head", "topic", () => pull("topic"), "fork"],
  ["a head whose shallow history shows an older merge base", "shortcut", () => pull("shortcut"), "fork"],
  ["a push to the default branch", "main", () => push("main", id("fork")), "fork"],
  ["a force push to it", "main", () => push("main", id("replaced")), "fork"],
  ["a new branch", "topic", () => push("topic", NONE), "fork"],
  ["a later push to a branch", "topic", () => push("topic", id("topic~1")), "fork"],
  ["a merge queue", "trial", queue, "main"],
  ["any event with a base given", "topic", () => ({ on: "schedule", inputs: { base: "origin/old" } }), "old"],
])("a shallow checkout of %s gets its base", async (_, head, run, base) => {
  const clone = checkOut(origin, head);
  const { steps, log } = await findBase(clone, run());
  expect(steps.base.outputs.change, log).toBe("--base=ci/base");
  expect(clone.git("merge-base", "ci/base", "HEAD")).toBe(id(base));
  expect(clone.read(".git/config") + log).not.toMatch(new RegExp(`${TOKEN}|extraheader`, "i"));
});

test("a full clone stays full", async () => {
  const clone = checkOut(origin, "topic", []);
  await findBase(clone, pull("topic"));
  expect(clone.git("rev-parse", "--is-shallow-repository", "ci/base")).toBe(`false\n${id("main")}`);
});

test.each([
  ["the first push", "main", () => push("main", NONE)],
  ["a force push over a commit that is gone", "main", () => push("main", "1".repeat(40))],
  ["a branch with a history of its own", "orphan", () => push("orphan", NONE)],
])("%s has every file judged, and says so", async (_, head, run) => {
  const { steps, log } = await findBase(checkOut(origin, head), run());
  expect(steps.base.outputs.change).toBe("--full");
  expect(log).toMatch(/^::notice .*every file is judged/m);
});

test.each([
  [
    "pull_request_target",
    () => ({ on: "pull_request_target", inputs: { base: "main" } }),
    "Use pull_request",
  ],
  ["a checkout of the base", () => pull("topic"), "not the commit of this event"],
  ["a checkout of another push", () => push("topic", NONE), "not the commit of this event"],
  ["an event with no change", () => ({ on: "schedule" }), 'set the input "base"'],
  ["a base that does not exist", () => ({ on: "push", inputs: { base: "--help" } }), "Cannot fetch the base"],
  ["a malformed shard", () => ({ on: "push", inputs: { shard: "1 of 2" } }), "I/N"],
  [
    "a switch that is neither true nor false",
    () => ({ on: "push", inputs: { review: "no" } }),
    "true or false",
  ],
])("refuses %s", async (_, run, remedy) => {
  const { code, log } = await findBase(checkOut(origin, "main"), run());
  expect(log).toMatch(new RegExp(`^::error .*${remedy}`, "m"));
  expect(code).toBe(2);
});

test("a remote that cannot be read is not taken for a lost commit", async () => {
  const clone = checkOut(origin, "main");
  clone.git("remote", "set-url", "origin", tempDir());
  const { code, log } = await findBase(clone, push("main", id("fork")));
  expect(log).toContain("Cannot reach the repository");
  expect(code).toBe(2);
});

test("refuses a job with no checkout", async () => {
  expect((await findBase(new Project(tempDir()), pull("topic"))).log).toContain("Run actions/checkout first");
});
