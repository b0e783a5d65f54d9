import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { checkoutRoot, Project, project, tempDir } from "../support/project.js";

const BROKEN = "export const = ;\n";

test("every parser that loads on demand works in the bundle", () => {
  const files = {
    "a.js": BROKEN,
    "a.json": "{,}",
    "a.toml": "a = ",
    "a.xml": "<a><b></a>",
    "a.yaml": "a: [",
  };
  const { findings } = JSON.parse(project().write(files).cli(["scan", "--json"]).stdout);
  expect(findings.map((finding) => finding.file)).toEqual(Object.keys(files));
});

describe("output", () => {
  test("--json prints the verdict and nothing else, and the exit code agrees with it", () => {
    const { code, stdout } = project().write({ "a.js": BROKEN }).cli(["--json"]);
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { version: 1, passed: false, status: "fail" }]);
  });

  test("--output writes the report to a file and still tells the terminal", () => {
    const file = path.join(tempDir(), "reports/verdict.json");
    const { stdout } = project()
      .write({ "a.js": BROKEN })
      .cli(["scan", "--format", "json", "--output", file]);
    expect(JSON.parse(fs.readFileSync(file, "utf8")).findings[0].file).toBe("a.js");
    expect(stdout).toContain("a.js:1");
  });

  test("--diff - reads a patch from stdin", () => {
    const input = `--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+${BROKEN}`;
    expect(project().cli(["scan", "--diff", "-"], { input }).code).toBe(1);
  });

  test.each([[[]], [["run"]], [["scan"]], [["review"]]])("%j --help gives examples", (command) => {
    const { code, stdout } = project().cli([...command, "--help"]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("Examples:")]);
  });
});

describe("a wrong call exits 2 with the cause and no stack", () => {
  test.each([
    [["--stagd"], /unknown option '--stagd'[\s\S]*--staged/],
    [["findings", "reject", "F1"], /See "proofmark findings reject --help"/],
    [["findings"], /^Usage: proofmark findings /],
    [["--staged", "--full"], /cannot be used with/],
    [["--profile", "fast"], /quick, standard, strict/],
    [["--diff", "missing.patch"], /Cannot read the patch/],
  ])("%j", (args, cause) => {
    const { code, stdout, stderr } = project().cli(args);
    expect([code, stdout, stderr]).toEqual([2, "", expect.stringMatching(cause)]);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test("outside a repository, in JSON too", () => {
    const { code, stdout } = new Project(tempDir()).cli(["--json"]);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      2,
      { passed: false, error: { remedy: expect.stringContaining("git init") } },
    ]);
  });
});

test("from a hook, --staged judges the temporary index of commit -a and of a commit of one path", () => {
  const hook = `#!/bin/sh\nexec "${process.execPath}" "${checkoutRoot}/dist/proofmark.js" scan --staged\n`;
  const repo = project({ "a.js": "", "b.js": "" }).write({ ".git/hooks/pre-commit": hook });
  repo.write({ "a.js": BROKEN, "b.js": "export const b = 1;\n" });
  expect(() => repo.git("commit", "-am", "Both")).toThrow(/a\.js:1/);
  repo.git("add", "a.js");
  repo.git("commit", "-m", "Only b", "b.js");
  expect(repo.git("show", "--name-only", "--format=")).toBe("b.js");
});

describe("stopping a run", () => {
  const isAlive = (pid) => {
    try {
      return (
        process.kill(pid, 0) &&
        !/\) Z /.test(fs.existsSync("/proc") ? fs.readFileSync(`/proc/${pid}/stat`, "utf8") : "")
      );
    } catch {
      return false;
    }
  };

  test.each([
    ["SIGINT", 130],
    ["SIGKILL", null],
  ])("%s leaves no process behind, and the user's work as it was", async (signal, exitCode) => {
    const pidFile = path.join(tempDir(), "pid");
    const command = `sleep 100 & echo $! > ${pidFile}.tmp; mv ${pidFile}.tmp ${pidFile}; wait`;
    const repo = project({ "proofmark.yaml": JSON.stringify({ test: { command } }), "a.js": "" });
    repo.write({ "a.js": "let stashed;\n" }).git("stash");
    repo.write({ "a.js": "let staged;\n" }).git("add", "a.js");
    repo.write({ "a.js": "let edited;\n", "new.js": "" });
    const state = () =>
      ["status --porcelain", "diff", "diff --cached", "stash list"].map((args) =>
        repo.git(...args.split(" ")),
      );
    const before = state();

    const child = repo.start(["run"]);
    while (!fs.existsSync(pidFile) && child.exitCode === null) await sleep(20);
    child.kill(signal);
    expect((await once(child, "exit"))[0]).toBe(exitCode);
    const pid = Number(fs.readFileSync(pidFile, "utf8"));
    await vi.waitFor(() => expect(isAlive(pid)).toBe(false), { timeout: 30_000 });
    expect(state()).toEqual(before);
  });
});

test("an interrupted run prints what it had decided, and earns no receipt", async () => {
  const started = path.join(tempDir(), "started");
  const command = `touch ${started}; sleep 100`;
  const repo = project({ "proofmark.yaml": JSON.stringify({ test: { command } }), "a.js": "" });
  repo.write({ "a.js": "let edited;\n" }).git("add", "a.js");

  const child = repo.start(["run", "--json"]);
  const printed = json(child.stdout);
  while (!fs.existsSync(started) && child.exitCode === null) await sleep(20);
  child.kill("SIGTERM");
  expect((await once(child, "exit"))[0]).toBe(143);
  const verdict = await printed;
  expect(verdict).toMatchObject({ passed: false, status: "error", error: { cause: "Stopped by SIGTERM." } });
  const results = Object.fromEntries(verdict.gates.map(({ gate, result }) => [gate, result]));
  expect(results).toMatchObject({ secrets: "PASS", tests: "ERROR", mutation: "ERROR" });
  expect(results).toMatchObject({ smoke: "SKIP", review: "SKIP" });
  expect(repo.cli(["verify"]).code).toBe(1);
});

test("hooks run --json says whether the hook passed", () => {
  const repo = project().write({ "a.js": BROKEN });
  repo.git("add", "a.js");
  const { code, stdout } = repo.cli(["hooks", "run", "pre-commit", "--json"]);
  expect([code, JSON.parse(stdout)]).toEqual([1, { version: 1, hook: "pre-commit", passed: false }]);
});
