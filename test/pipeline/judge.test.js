import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { GATE_NAMES, renderReport } from "../../src/index.ts";
import { project, tempDir } from "../support/project.js";

const BROKEN = "export const = ;\n";
const edit = { "src/a.js": "export const a = 2;\n" };

/** A project whose test command is a program outside it, which counts its runs. */
function counted(settings = {}) {
  const log = path.join(tempDir(), "runs");
  const program = path.join(tempDir(), "suite");
  const install = (script) =>
    fs.writeFileSync(program, `#!/bin/sh\necho >> ${log}\n${script}\n`, { mode: 0o755 });
  install("echo 'TAP version 13'; echo 'ok 1 - a'; echo 1..1");
  fs.writeFileSync(log, "");
  const repo = project({
    "proofmark.yaml": JSON.stringify({ test: { command: [program] }, ...settings }),
    "src/a.js": "export const a = 1;\n",
  });
  return { repo: repo.write(edit), install, runs: () => fs.readFileSync(log, "utf8").length };
}

test("a change cannot replace the project's tests with a command of its own", async () => {
  const repo = project({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "a.js": "exports.a = 1;\n",
    "a.test.js": 'require("node:test")("a", () => require("node:assert").equal(require("./a").a, 1));\n',
  });
  repo.write({ "a.js": "exports.a = 2;\n", "proofmark.yaml": "test: { command: 'true' }\n" });
  expect((await repo.judge({ only: ["tests"] })).blocking).toMatchObject([{ rule: "introduced" }]);
});

describe("which gates run", () => {
  test("an empty change passes, with a row for every gate and a way to check more", async () => {
    const verdict = await project({ "a.js": BROKEN }).judge();
    expect([verdict.passed, verdict.change.files]).toEqual([true, 0]);
    expect(verdict.gates.map((row) => [row.gate, row.result])).toEqual(
      GATE_NAMES.map((gate) => [gate, "SKIP"]),
    );
    expect(verdict.notes.join()).toContain("--base HEAD~1");
  });

  test("a blocking scan skips the tests, unless --only names them", async () => {
    const { repo, runs } = counted();
    const verdict = await repo.write({ "src/b.js": BROKEN }).judge();
    expect([verdict.row("tests"), runs()]).toMatchObject([
      { result: "SKIP", reason: "not run, because syntax failed" },
      0,
    ]);
    await repo.judge({ only: ["syntax", "tests"] });
    expect(runs()).toBe(1);
  });

  test("a gate set to warn reports without blocking, and one set to off does not run", async () => {
    const { repo, runs } = counted({ gates: { syntax: "warn", tests: "off" } });
    const verdict = await repo.write({ "src/b.js": BROKEN }).judge();
    expect([verdict.passed, verdict.row("syntax").result, verdict.row("tests").result]).toEqual([
      true,
      "WARN",
      "SKIP",
    ]);
    expect(runs()).toBe(0);
  });

  test("--from takes earlier gates from the cache, failures included, and never runs them", async () => {
    const repo = project().write({ "a.js": BROKEN });
    expect((await repo.judge({ from: "tests" })).row("syntax").result).toBe("SKIP");
    await repo.judge({ job: "scan" });
    expect((await repo.judge({ from: "tests" })).row("syntax")).toMatchObject({
      result: "FAIL",
      cached: true,
    });
  });

  test.each([
    [{ only: ["test"] }, /no gate named "test"/],
    [{ job: "scan", only: ["tests"] }, /does not run the tests gate/],
    [{ only: ["lint"], skip: ["lint"] }, /No gate is left/],
    [{ paths: ["sacn"] }, /neither a path nor a command/],
    [{ paths: ["../elsewhere"] }, /outside the repository/],
  ])("%j is refused", async (options, cause) => {
    await expect(project().judge(options)).rejects.toThrow(cause);
  });
});

describe("which files count", () => {
  const filesOf = (verdict) => verdict.blocking.map((finding) => finding.file);

  test("paths narrow the change, from the folder that they were typed in", async () => {
    const repo = project().write({ "app/src/a.js": BROKEN, "app/srcs/b.js": BROKEN, "src/c.js": BROKEN });
    expect(filesOf(await repo.judge({ job: "scan", cwd: repo.path("app"), paths: ["src"] }))).toEqual([
      "app/src/a.js",
    ]);
  });

  test("ignored files are left out, and named", async () => {
    const repo = project({ "proofmark.yaml": "ignore: [drafts]\n" }).write({
      "drafts/a.js": BROKEN,
      "b.js": BROKEN,
    });
    const verdict = await repo.judge({ job: "scan" });
    expect([filesOf(verdict), verdict.notes]).toEqual([["b.js"], [expect.stringContaining("drafts/a.js")]]);
  });

  test("a submodule's new commit is reported, and is no file", async () => {
    const repo = project();
    const point = (digit) =>
      repo.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},lib`);
    point("1");
    repo.git("commit", "-qm", "Add lib");
    point("2");
    const verdict = await repo.judge({ change: { kind: "staged" } });
    expect([verdict.passed, verdict.notes]).toEqual([
      true,
      [expect.stringContaining("from 1111111 to 2222222")],
    ]);
  });

  test("during a merge, only what differs from both parents is new", async () => {
    const shared = (first, last) => `${first}\n${"// Between.\n".repeat(8)}${last}\n`;
    const repo = project({ "shared.js": shared("let a;", "let z;") });
    repo.git("switch", "-qc", "theirs");
    repo.write({ "theirs.js": BROKEN, "shared.js": shared("let a;", "let = = ;") }).commit();
    repo.git("switch", "-q", "main");
    repo.write({ "shared.js": shared("let b;", "let z;") }).commit();
    repo.git("merge", "--no-commit", "theirs");
    const verdict = await repo.write({ "mine.js": BROKEN }).judge({ job: "scan" });
    expect([verdict.change.files, filesOf(verdict)]).toEqual([2, ["mine.js"]]);
  });

  test.each([
    ["blocks where the two sides fail together", "ours.js", "theirs.js", "fail"],
    ["passes where they do not", "ours.js", "absent.js", "pass"],
  ])("a merge with no edit of its own is tested, and %s", async (_, one, other, status) => {
    const command = `test ! -e ${one} || test ! -e ${other}`;
    const repo = project({ "proofmark.yaml": JSON.stringify({ profile: "quick", test: { command } }) });
    repo.git("switch", "-qc", "theirs");
    repo.write({ "theirs.js": "let theirs;\n" }).commit();
    repo.git("switch", "-q", "main");
    repo.write({ "ours.js": "let ours;\n" }).commit();
    repo.git("merge", "--no-commit", "theirs");
    const verdict = await repo.judge();
    expect(verdict.row("tests").result).not.toBe("SKIP");
    expect([verdict.status, verdict.change.files]).toEqual([status, 1]);
  });
});

describe("the cache", () => {
  const only = ["tests"];

  test("answers for the same trees, until the code or the tool changes or it is switched off", async () => {
    const { repo, install, runs } = counted();
    const wasCached = async (options) => (await repo.judge({ only, ...options })).row("tests").cached;
    expect([await wasCached(), await wasCached(), runs()]).toEqual([false, true, 1]);
    expect(await wasCached({ cache: false })).toBe(false);
    install("echo 'TAP version 13'; echo 'ok 1 - upgraded'; echo 1..1");
    expect(await wasCached()).toBe(false);
    repo.write({ "src/a.js": "export const a = 3;\n" });
    expect([await wasCached(), runs()]).toEqual([false, 4]);
  });

  test("keeps no result that was undecided", async () => {
    const { repo } = counted({ test: { command: "sleep 60", timeout: 0.2 } });
    await repo.judge({ only });
    expect((await repo.judge({ only })).row("tests")).toMatchObject({ result: "ERROR", cached: false });
  });

  test("a damaged entry costs a rerun and nothing else", async () => {
    const repo = project().write({ "a.js": BROKEN });
    const first = await repo.judge({ job: "scan" });
    for (const name of fs.readdirSync(repo.path(".git/proofmark/cache"))) {
      repo.write({ [`.git/proofmark/cache/${name}`]: '{"res' });
    }
    expect((await repo.judge({ job: "scan" })).findings).toEqual(first.findings);
  });
});

test("a run that is out of time does not point at review tasks", async () => {
  const verdict = await counted().repo.judge({ only: ["tests"], timeLimit: 0 });
  const report = await renderReport(verdict, "text");
  expect([verdict.status, report.includes("task next")]).toEqual(["waiting", false]);
});
