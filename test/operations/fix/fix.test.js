import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { fix, unblock } from "../../../src/index.ts";
import { runBuilder } from "../../../src/operations/fix/builder.ts";
import { findChecks } from "../../../src/operations/fix/checks.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { isRunning } from "../../../src/platform/lock.ts";
import { Project, project, tempDir } from "../../support/project.js";

const BROKEN = '{"limit": }\n';
const MEND = `echo '{"limit": 2}' > a.json`;

afterEach(() => vi.unstubAllEnvs());

/** A change that breaks a.json, and a builder that notes its task and then runs `script`. */
function blocked(script, settings) {
  const calls = path.join(tempDir(), "calls");
  const builder = { provider: "command", command: `cat >> "${calls}"; ${script}`, ...settings };
  const repo = project({ "proofmark.yaml": JSON.stringify({ builder }), "a.json": "{}\n", "b.txt": "b\n" });
  fs.writeFileSync(calls, "");
  // A builder that is running may not have written the whole of its line.
  const tasks = () => fs.readFileSync(calls, "utf8").split("\n").slice(0, -1).map(JSON.parse);
  return {
    repo: repo.write({ "a.json": BROKEN }),
    tasks,
    run: () => fix({ cwd: repo.root, only: ["syntax"] }),
  };
}

test("repairs the working tree from any folder, commits nothing, and reports edits out of scope", () => {
  const { repo, tasks } = blocked(`${MEND}; echo more >> b.txt; echo All done`);
  repo.write({ "sub/c.txt": "c\n" });
  const { code, stdout } = repo.cli(["fix", "--json", "--only", "syntax", "--intent", "Cap it"], {
    cwd: "sub",
  });
  const result = JSON.parse(stdout);
  expect([code, result.status, result.fix.risk]).toEqual([0, "pass", 20]);
  expect(result.notes).toContain("Edited outside the change's scope: b.txt.");
  expect(tasks()).toEqual([{ kind: "fix", prompt: expect.stringMatching(/Cap it.*"file": "a.json"/s) }]);
  expect(fs.readFileSync(result.fix.attempts[0].log, "utf8")).toBe("All done\n");
  expect(repo.git("rev-list", "--count", "HEAD")).toBe("1");
  expect(repo.git("diff", "--cached")).toBe("");
});

test("a builder that only claims success halts the branch until a person lifts the halt", async () => {
  const { repo, tasks, run } = blocked("echo Fixed");
  expect(await run()).toMatchObject({ status: "halted", passed: false, findings: [{ file: "a.json" }] });
  expect((await run()).notes).toContain("Attempt 3 changed nothing; syntax then failed.");
  expect(tasks()).toHaveLength(3);
  await unblock({ cwd: repo.root, why: "Try again" });
  await run();
  expect(tasks()).toHaveLength(6);
});

test("an edit to a committed branch is judged with the branch, also when the loop is resumed", async () => {
  const { repo, run } = blocked("echo note >> c.txt");
  repo.git("switch", "--quiet", "--create", "work");
  repo.write({ "c.txt": "c\n" }).commit();
  expect((await run()).status).toBe("halted");
  await unblock({ cwd: repo.root, why: "Try again" });
  expect((await run()).status).toBe("halted");
});

test("attempts add up across calls, and only a whole run that passes resets them", async () => {
  const { repo, run } = blocked("echo >> a.json; exit 1");
  await run();
  await repo.write({ "a.json": "[]\n" }).judge({ job: "scan" });
  repo.write({ "a.json": BROKEN });
  expect((await run()).fix).toMatchObject({ attempts: { length: 2 }, risk: 15 });
  await repo.write({ "a.json": "[]\n" }).judge();
  repo.write({ "a.json": BROKEN });
  expect((await run()).fix).toMatchObject({ attempts: { length: 1 }, risk: 0 });
});

test("a builder that touches the rules has failed, and only that edit is put back", async () => {
  const { repo, run } = blocked(
    `${MEND}; mkdir .proofmark; echo x > .proofmark/waivers.yaml; rm proofmark.yaml`,
  );
  const { status, fix: loop } = await run();
  expect([status, loop.stopped]).toEqual([
    "halted",
    expect.stringContaining("proofmark.yaml, .proofmark/waivers.yaml"),
  ]);
  expect(repo.git("status", "--short")).toBe("M a.json");
  expect(repo.read("a.json")).toBe('{"limit": 2}\n');
  expect(fs.readFileSync(path.join(loop.attempts[0].log, "../waivers.yaml"), "utf8")).toBe("x\n");
});

test.each([
  ["crashes", "echo No login >&2; exit 7", {}, "error", "exited with code 7: No login"],
  ["hangs", "sleep 60", { timeout: 0.5 }, "error", "timed out"],
  ["commits", `${MEND}; git commit -qam Fix`, {}, "halted", "moved HEAD"],
  ["discards the change", "git checkout -q a.json", {}, "halted", "discarded the whole change"],
])("a builder that %s is not called again", async (_, script, settings, status, reason) => {
  const { tasks, run } = blocked(script, settings);
  expect(await run()).toMatchObject({ status, fix: { stopped: expect.stringContaining(reason) } });
  expect(tasks()).toHaveLength(1);
});

test("a change cannot bring its own builder", async () => {
  const settings = JSON.stringify({ builder: { provider: "command", command: MEND } });
  const repo = project({ "b.txt": "b\n" }).write({ "a.json": BROKEN, "proofmark.yaml": settings });
  await expect(fix({ cwd: repo.root, only: ["syntax"] })).rejects.toThrow("No builder is configured");
});

test("Ctrl-C ends what the builder started, and puts the rules back", async () => {
  const { repo } = blocked("rm proofmark.yaml; sleep 60 & echo $! > pid.tmp; mv pid.tmp pid; wait");
  const child = repo.start(["fix", "--only", "syntax"]);
  const pid = await vi.waitFor(() => Number(repo.read("pid")), { timeout: 30_000 });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false), { timeout: 10_000 });
  expect(repo.read("proofmark.yaml")).toContain("builder");
});

test.each([
  ["claude", "--permission-mode acceptEdits"],
  ["codex", "--sandbox workspace-write"],
  ["gemini", "--approval-mode auto_edit"],
])("%s gets leave to edit, and is told what it may run", async (provider, flag) => {
  const script = `#!${process.execPath}
    const session = process.argv.find((word) => word.endsWith(".jsonl"));
    const prompt = require("node:fs").readFileSync(session ?? 0, "utf8");
    console.log(process.env.PROOFMARK_NESTED, ...process.argv.slice(2), prompt);`;
  const bin = new Project(tempDir()).write({ [provider]: script });
  vi.stubEnv("PATH", bin.root).stubEnv("HOME", tempDir());
  const context = { cwd: bin.root, log: bin.path("log"), checks: [{ command: "pytest", dir: "api" }] };
  expect(
    await runBuilder({ provider, model: "m" }, { kind: "fix", prompt: "Mend it\n" }, context),
  ).toBeUndefined();
  expect(bin.read("log")).toMatch(new RegExp(`^1 .*${flag}.* --model=m .*Mend it.*\`pytest\` in api`, "s"));
});

test("a builder may run the project's tests and Proofmark, and no part of a compound command", async () => {
  const repo = project({ "package.json": JSON.stringify({ scripts: { test: "node --test" } }) });
  const others = ["tsc --noEmit", "rm -r build && make"];
  const checks = await findChecks(
    await Repository.open(repo.root),
    repo.git("rev-parse", "HEAD^{tree}"),
    others,
  );
  expect(checks.map(({ command }) => command)).toEqual([
    "npm run test",
    "npm test",
    "tsc --noEmit",
    "proofmark run --skip review",
  ]);
});

test("the builder is not given a finding that a person has waived", async () => {
  const { repo, tasks, run } = blocked(MEND);
  const { findings } = await repo.write({ "odd.json": BROKEN }).judge({ only: ["syntax"] });
  const { id } = findings.find(({ file }) => file === "odd.json");
  expect(repo.cli(["findings", "reject", id, "--reason", "INTENTIONAL", "--why", "A sample"]).stderr).toBe(
    "",
  );
  vi.stubEnv("CI", undefined);
  expect((await run()).status).toBe("pass");
  expect(tasks()[0].prompt).toContain("Findings (1 of 1)");
});

test("a second loop in one worktree is refused, until the first has ended", async () => {
  const go = path.join(tempDir(), "go");
  const { run, tasks } = blocked(`until [ -e ${go} ]; do sleep 0.05; done; ${MEND}`);
  const first = run();
  await vi.waitUntil(() => tasks().length > 0, { timeout: 50_000 });
  await expect(run()).rejects.toThrow("Another loop");
  fs.writeFileSync(go, "");
  expect([(await first).status, (await run()).status]).toEqual(["pass", "pass"]);
});
