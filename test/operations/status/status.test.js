import { expect, test } from "vitest";
import { installHooks } from "../../../src/hooks/git/install.ts";
import { status } from "../../../src/index.ts";
import { project } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";

const BROKEN = { "a.json": '{"limit": }\n' };
const statusOf = (repo) => status({ cwd: repo.root });

test("after a blocked run it says what blocks and what to run, until the code changes", async () => {
  const repo = project().write(BROKEN);
  await repo.judge({ only: ["syntax"] });
  expect(repo.cli(["status"]).stdout).toMatch(
    /^Blocking +1 finding\n {2}P0 a\.json:1 .*\nNext +Fix what blocks .* run "proofmark"\.$/m,
  );
  expect(await statusOf(repo.write({ "a.json": "{}\n" }))).toMatchObject({
    obstacles: null,
    next: 'Run "proofmark".',
  });
});

test("a fault that is staged, or committed, is to be judged there again", async () => {
  const repo = project().write(BROKEN);
  repo.git("switch", "--create", "topic");
  repo.git("add", "--all");
  await repo.write({ "a.json": "{}\n" }).judge({ only: ["syntax"], change: { kind: "staged" } });
  expect((await statusOf(repo)).next).toMatch(/stage the result and run "proofmark --staged"/);
  repo.write(BROKEN).commit();
  expect((await statusOf(repo)).next).toMatch(/commit and run "proofmark --committed"/);
});

test("a gate that could not decide is told apart from a finding, and a torn record is passed over", async () => {
  const repo = project({ "proofmark.yaml": scriptedModel([{ exit: 1 }]).config({ profile: "quick" }) });
  await repo.write({ "a.js": "export const a = 1;\n" }).judge({ only: ["review"] });
  expect(await statusOf(repo)).toMatchObject({
    obstacles: { findings: [], errors: [{ gate: "review", reason: expect.stringContaining("code 1") }] },
    next: expect.stringContaining("Deal with the cause"),
  });
  expect((await statusOf(repo.write({ ".git/proofmark/last-run.json": "{" }))).obstacles).toBeNull();
});

test("it tells of hooks that git has stopped running, and not of ones that were never installed", async () => {
  const repo = project();
  expect((await statusOf(repo)).hooks).toBeNull();
  await installHooks({ cwd: repo.root });
  expect((await statusOf(repo)).hooks).toBeNull();
  repo.git("config", "core.hooksPath", ".husky/_");
  expect((await statusOf(repo)).hooks).toMatch(/pre-commit, commit-msg, pre-push: .*\.husky.*hooks install/);
});

test("a clone of a configured project is told how to get the hooks, until it has them", async () => {
  const repo = project({ "proofmark.yaml": "version: 1\n" });
  expect((await statusOf(repo)).hooks).toMatch(/^Not installed .* "proofmark init" adds them/);
  await installHooks({ cwd: repo.root });
  expect((await statusOf(repo)).hooks).toBeNull();
});
