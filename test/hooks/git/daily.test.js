import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { installHooks } from "../../../src/hooks/git/install.ts";
import { project } from "../../support/project.js";
import { attempt, BROKEN, sneak, withRemote } from "./support.js";

async function hooked(files) {
  const repo = withRemote(project(files));
  await installHooks({ cwd: repo.root });
  return repo;
}

const verdictsOf = (repo) => repo.git("log", "-1", "--format=%B").match(/^QC-Verdict.*/gm) ?? [];

test("only a commit with a receipt has the trailer, and an amend keeps or loses it", async () => {
  const repo = await hooked({ "notes.md": "One\n" });
  repo
    .write({ "notes.md": "Two\n" })
    .git("commit", "-am", "Two\n\nQC-Verdict: PASS (reviewer me, 2020-01-01)");
  const stamped = [expect.stringMatching(/^QC-Verdict: PASS \(reviewer none, \d{4}-\d\d-\d\d\)$/)];
  expect(verdictsOf(repo)).toEqual(stamped);
  repo.git("commit", "--amend", "--no-edit");
  expect(verdictsOf(repo)).toEqual(stamped);
  expect(attempt(repo, ["push", "origin", "main"]).said).toContain("Receipts cover main");

  repo.write({ "notes.md": "Three\n" });
  expect(attempt(repo, ["commit", "-a", "--amend", "--no-edit"], { PROOFMARK_WIP: "1" }).code).toBe(0);
  expect(verdictsOf(repo)).toEqual([]);
});

test("a merge's trailer stays out of its subject", async () => {
  const repo = await hooked({});
  repo.git("switch", "--quiet", "--create", "topic");
  repo.write({ "notes.md": "One\n" }).commit();
  repo.git("switch", "--quiet", "main");
  repo.git("merge", "--no-ff", "--no-edit", "topic");
  expect(repo.git("log", "-1", "--format=%s|%b")).toMatch(/^Merge branch 'topic'\|QC-Verdict: PASS/);
});

test("a gate that outlasts the budget is owed, as is the model, and the commit has no trailer", async () => {
  const repo = await hooked({
    "proofmark.yaml": JSON.stringify({
      hooks: { budget: 1, background: false },
      smoke: { command: "sleep 600" },
      models: { default: { provider: "command", command: "exit 1" } },
    }),
    "sum.js": "export const sum = 1;\n",
  });
  repo.write({ "sum.js": "export const sum = 2;\n" });
  expect(attempt(repo, ["commit", "-am", "Two"])).toMatchObject({
    code: 0,
    said: expect.stringMatching(/Owed to the push: .*smoke, review/),
  });
  expect(verdictsOf(repo)).toEqual([]);
});

test("a commit that a linter has blocked does not wait out the budget", async () => {
  const picky = {
    command: "grep -Hn 2 {files}",
    files: ["*.js"],
    pattern: "^(?<file>.+?):(?<line>\\d+):(?<message>.+)",
  };
  const repo = await hooked({
    "proofmark.yaml": JSON.stringify({
      hooks: { budget: 600 },
      lint: { tools: { picky } },
      smoke: { command: "sleep 600" },
    }),
    "sum.js": "export const sum = 1;\n",
  });
  repo.write({ "sum.js": "export const sum = 2;\n" });
  expect(attempt(repo, ["commit", "-am", "Two"])).toMatchObject({
    code: 1,
    said: expect.stringContaining("1 finding to fix, from lint."),
  });
});

test("a branch is judged when pushed, though it is not checked out", async () => {
  const repo = await hooked({});
  repo.git("switch", "--quiet", "--create", "topic");
  sneak(repo, BROKEN);
  repo.git("switch", "--quiet", "main");
  expect(attempt(repo, ["push", "origin", "topic"])).toMatchObject({
    code: 1,
    said: expect.stringContaining("sum.js"),
  });
});

test("a secret that a later commit removes stops the push, and is not printed", async () => {
  const repo = await hooked({});
  const token = `ghp_${createHash("sha256").update("push").digest("base64").replace(/\W/g, "").slice(0, 36)}`;
  const leak = sneak(repo, { "key.js": `export const key = "${token}";\n` });
  sneak(repo, { "key.js": null });
  const { code, said } = attempt(repo, ["push", "origin", "main"]);
  expect(code).toBe(1);
  expect(said).toContain(`commit ${leak.slice(0, 7)}`);
  expect(said).not.toContain(token);
});
