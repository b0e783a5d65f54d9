import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { status, verify } from "../../../src/index.ts";
import { issueOrWithdrawReceipt } from "../../../src/pipeline/issue-receipt.ts";
import { prepare } from "../../../src/pipeline/prepare.ts";
import { Project, project, tempDir } from "../../support/project.js";

const base = { "README.md": "# Shop\n" };
const edit = (words) => ({ "guide.md": `${words}\n` });
const ask = (repo, options) => verify({ cwd: repo.root, ...options });
const isCovered = async (repo, options) => (await ask(repo, options)).covered;

function stage(repo, files) {
  repo.write(files).git("add", "--all");
  return repo;
}

async function gated(repo, words, options) {
  await stage(repo, edit(words)).judge(options);
  return repo.commit(words);
}

function onTopic(files = {}) {
  const repo = project({ ...base, ...files });
  repo.git("switch", "--quiet", "--create", "topic");
  return repo;
}

describe("earning", () => {
  test("only a complete run earns a receipt, and only for the tree that it judged", async () => {
    const repo = stage(project(base), edit("One"));
    const lesser = [
      { from: "tests" },
      { job: "scan" },
      { only: ["syntax"] },
      { skip: ["lint"] },
      { paths: ["guide.md"] },
      { settings: { gates: { secrets: "off" } } },
    ];
    for (const options of lesser) {
      expect((await repo.judge(options)).passed).toBe(true);
      expect(await isCovered(repo), JSON.stringify(options)).toBe(false);
    }
    expect(repo.cli(["run"]).stdout).toMatch(/Receipt\s+earned/);
    const { code, stdout } = repo.cli(["receipts", "show", "--json"]);
    expect(code).toBe(0);
    expect(JSON.parse(stdout).chain).toMatchObject([
      { subject: [{ digest: { gitTree: repo.git("write-tree") } }], predicate: { route: "docs" } },
    ]);
    expect(stage(repo, edit("One ")).cli(["verify"]).code).toBe(1);
  });

  test.each([
    [{ profile: "quick" }, "profile: quick", /asks for standard/],
    [{ hotfix: true }, "hotfix: true", /hotfix/],
  ])("a receipt from %j counts only where the base allows it", async (options, setting, reason) => {
    const repo = stage(project(base), edit("One"));
    expect((await repo.judge(options)).receipt.reason).toMatch(reason);
    expect((await ask(repo)).reason).toMatch(reason);
    await stage(repo, { "proofmark.yaml": setting }).judge(options);
    expect(await isCovered(repo)).toBe(false);
    expect(await isCovered(await gated(repo.commit(), "Two", options))).toBe(true);
  });

  test("a damaged receipt proves nothing, and a newer one is refused by name", async () => {
    const repo = await gated(project(base), "One");
    const folder = repo.path(`.git/proofmark/receipts/earned/${repo.git("write-tree")}`);
    const file = `${folder}/${fs.readdirSync(folder)[0]}`;
    const text = fs.readFileSync(file, "utf8");
    fs.writeFileSync(file, text.slice(0, 50));
    expect(await isCovered(repo)).toBe(false);
    fs.writeFileSync(file, text.replace("receipt:v1", "receipt:v2"));
    await expect(ask(repo)).rejects.toThrow(/newer Proofmark/);
  });
});

test("a tree whose tests did not run loses its receipts of every profile, and verify says why", async () => {
  const repo = stage(project({ ...base, "proofmark.yaml": "profile: quick" }), edit("One"));
  await repo.judge({ profile: "standard" });
  const verdict = await repo.judge();
  const { run, rules } = await prepare({ cwd: repo.root });
  const executed = [{ result: { findings: [], unproven: "no test ran" } }];
  const outcome = await issueOrWithdrawReceipt(verdict, executed, run, rules, {});
  expect(outcome).toEqual({ earned: false, reason: "no test ran" });
  expect(await ask(repo)).toMatchObject({ covered: false, reason: expect.stringContaining("no test ran") });
  await repo.judge();
  expect(await isCovered(repo)).toBe(true);
});

test("verify says when the toolchain or the dependencies differ, and a note holds no path of this machine", async () => {
  const bin = new Project(tempDir()).write({ "check-all": "#!/bin/sh\nexit 0\n" });
  const env = { PATH: `${bin.root}:${process.env.PATH}` };
  const settings = { profile: "quick", test: { command: "check-all" }, workspace: { include: [".env"] } };
  const repo = project({ "proofmark.yaml": JSON.stringify(settings), ".gitignore": "node_modules\n.env\n" });
  const installed = { "node_modules/left/index.js": "", "node_modules/.package-lock.json": '{"left":1}' };
  stage(repo.write({ ...installed, ".env": "KEY=1\n" }), { "a.js": "export const a = 1;\n" });
  // The second run answers from the cache, and must record as much as the first.
  for (const _ of [1, 2]) expect(repo.cli(["run"], { env }).stdout).toMatch(/Receipt\s+earned/);
  const changed = () => JSON.parse(repo.cli(["verify", "--json"], { env }).stdout).changed;

  repo.write({ ...installed, "node_modules/.vite/cache": "" });
  expect(changed()).toBeUndefined();
  repo.write({ "node_modules/.package-lock.json": '{"left":2}' });
  bin.write({ "check-all": "#!/bin/sh\nexit 1\n" });
  expect(changed().sort()).toEqual(["check-all", "node_modules/.package-lock.json"]);
  expect(repo.cli(["verify"], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("have changed"),
  });

  const remote = tempDir();
  repo.commit().git("init", "--bare", "--quiet", remote);
  repo.git("remote", "add", "origin", remote);
  expect(repo.cli(["receipts", "share"]).code).toBe(0);
  const note = repo.git("notes", "--ref=proofmark", "show");
  expect(note).toContain('"check-all"');
  for (const hidden of [process.env.TEST_SANDBOX, ".env", "location"]) expect(note).not.toContain(hidden);
});

describe("history", () => {
  test("a squash of gated commits stays covered, and a revert does not", async () => {
    const repo = await gated(await gated(onTopic(), "One"), "Two");
    expect(await isCovered(stage(repo, edit("One")))).toBe(false);
    stage(repo, edit("Two")).git("reset", "--soft", "main");
    expect((await ask(repo.commit("Both"), { revision: "HEAD" })).chain).toHaveLength(2);
  });

  test("commits whose receipts cannot be read are not covered, and status says why", async () => {
    const repo = await gated(onTopic(), "One");
    const folder = `${repo.root}/.git/proofmark/receipts/earned`;
    const [file] = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".json"));
    fs.writeFileSync(`${folder}/${file}`, '{"predicateType": "urn:proofmark:receipt:v2"}');
    expect((await status({ cwd: repo.root })).commits).toMatchObject({
      covered: false,
      reason: expect.stringContaining("Upgrade Proofmark."),
    });
  });

  test("an ungated commit is warned of until the range passes, which covers its last commit only", async () => {
    const repo = onTopic().write(edit("One")).commit();
    expect((await repo.write(edit("Two")).judge()).notes.join()).toMatch(/1 earlier commit since main/);
    repo.commit().write(edit("Three")).commit();
    expect(await isCovered(repo, { revision: "HEAD~1", since: "main" })).toBe(false);
    expect((await status({ cwd: repo.root })).next).toMatch(/--committed/);

    await repo.judge();
    expect(await isCovered(repo, { revision: "HEAD" })).toBe(true);
    expect(await isCovered(repo, { revision: "HEAD~2" })).toBe(false);
    expect((await repo.write(edit("Four")).judge()).notes).toEqual([]);
    expect(await status({ cwd: repo.root })).toMatchObject({
      branch: "topic",
      commits: { covered: true, commits: 3 },
      staged: null,
      workingTree: { covered: true },
    });
  });
});

describe("bookkeeping", () => {
  const report = "docs/reviews/2026-01-02_0930_diff.md";

  test("it reruns nothing and keeps the receipt, but code cannot hide among it", async () => {
    const repo = stage(project(base), edit("One"));
    await repo.judge();
    stage(repo, { [report]: "Fine\n", "specs/a/.pipeline-state.json": "{}", "a/.verification/V.md": "Ok\n" });
    expect(await isCovered(repo)).toBe(true);
    const again = await repo.judge();
    expect(again.change.files).toBe(1);
    expect(again.gates.filter((row) => row.result === "PASS" && !row.cached)).toEqual([]);
    repo.git("gc", "--quiet", "--prune=now");
    expect((await repo.judge()).receipt).toEqual({ earned: true });
    expect(await isCovered(stage(repo, { ".verification/run.js": "" }))).toBe(false);
  });

  test("a receipt lasts only as long as the waiver that it relied on", async () => {
    const repo = stage(project(base), {
      "refund.js": 'export function refund() {\n  throw new Error("not implemented");\n}\n',
    });
    const [{ id }] = (await repo.judge()).blocking;
    expect(
      repo.cli(["findings", "reject", id, "--reason", "INTENTIONAL", "--why", "Refunds are off"]).code,
    ).toBe(0);
    const verdict = await repo.judge();
    expect(verdict.receipt.earned).toBe(true);
    expect(verdict.row("stubs").cached).toBe(true);
    expect(await isCovered(stage(repo, {}))).toBe(true);

    const commentedOut = repo.read(".proofmark/waivers.yaml").replace(/^/gm, "# ");
    expect((await ask(stage(repo, { ".proofmark/waivers.yaml": commentedOut }))).reason).toContain(id);
  });

  test("with nothing else uncommitted, the branch is judged", async () => {
    const repo = onTopic().write(edit("One")).commit();
    expect((await repo.write({ [report]: "Fine\n" }).judge()).change.files).toBe(1);
  });

  test("a secret in it still blocks", async () => {
    const token = ["ghp", "x7Kq2mVb9TzR4nWc8LpY3dHs6FgJ1aEu5BoN"].join("_");
    const verdict = await project(base)
      .write({ [report]: `token = "${token}"\n` })
      .judge();
    expect(verdict.blocking).toMatchObject([{ gate: "secrets", file: report }]);
    expect(JSON.stringify(verdict)).not.toContain(token);
  });
});

test.each([
  [{}, false],
  [{ "proofmark.yaml": "receipts: {trustNotes: true}" }, true],
])("with %j at the base, a shared receipt counts: %s", async (files, counts) => {
  const remote = tempDir();
  const author = await gated(onTopic(files), "One");
  author.git("clone", "--quiet", "--bare", ".", remote);
  expect(author.cli(["receipts", "share", "--remote", remote]).code).toBe(0);
  const reader = new Project(tempDir());
  reader.git("clone", "--quiet", remote, ".");
  expect(await isCovered(reader)).toBe(false);
  expect(reader.cli(["receipts", "fetch"]).stdout).toMatch(/Fetched 1 receipt /);
  expect(await isCovered(reader)).toBe(counts);
});
