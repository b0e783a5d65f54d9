import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { expect, test } from "vitest";
import { psTable } from "../../../src/platform/process/process-table.ts";
import { ProcessTree } from "../../../src/platform/process/process-tree.ts";
import { describeEnd, run } from "../../../src/platform/process/run.ts";
import { eventually, isRunning, pidsIn, startModule } from "../../support/processes.js";
import { tempDir } from "../../support/project.js";

const attempt = (command, options) => run(command, { cwd: tempDir(), timeoutMs: 60_000, ...options });
const node = (script) => [process.execPath, "-e", script];

/** A script that starts `sleep` in a new session, on our pipes, and writes down both ids. */
const leaveGroup = (options = "") => `
  const child = require("child_process").spawn("/bin/sleep", ["600"], { detached: true, stdio: "inherit", ${options} });
  require("fs").writeFileSync("pids", process.pid + " " + child.pid + "\\n");`;

test.each([
  [
    "its code and both streams",
    "echo out; echo err >&2; exit 3",
    {},
    { code: 3, stdout: "out\n", stderr: "err\n" },
  ],
  ["arguments as they are", ["echo", "$(date) *"], {}, { stdout: "$(date) *\n" }],
  ["a closed input", "cat", {}, { end: "exited", stdout: "" }],
  ["the given input", "cat", { input: "ü" }, { stdout: "ü" }],
  ["input that it never reads", "true", { input: "x".repeat(1 << 22) }, { code: 0 }],
  ["no deadline", "sleep 0.05", { timeoutMs: Number.POSITIVE_INFINITY }, { code: 0 }],
  ["a signal", "kill -9 $$", {}, { end: "signalled", code: null }],
  ["a deadline", "sleep 600", { timeoutMs: 50 }, { end: "timed-out", code: null }],
  ["a missing program", ["no-such-program"], {}, { end: "not-started" }],
  ["an impossible argument", ["echo", "\0"], {}, { end: "not-started" }],
  ["a missing folder", "true", { cwd: "/no/such" }, { stderr: "There is no folder /no/such." }],
])("a command with %s", async (_, command, options, expected) => {
  expect(await attempt(command, options)).toMatchObject(expected);
});

test.each([
  ["a thrown error", node('throw Object.assign(new TypeError("boom"), { code: 7 })'), "TypeError: boom"],
  ["a thrown string", node('throw "boom"'), "boom"],
  ["a rejection", node('Promise.reject(new Error("boom"))'), "Error: boom"],
  ["an error that it caught", node('console.error(new Error("boom")); process.exit(1)'), "Error: boom"],
  ["its last lines", "printf '1\\n2\\n3\\n\\n4\\n'; exit 1", "2 3 4"],
])("a failed program is described by %s", async (_, command, words) => {
  expect(describeEnd(await attempt(command))).toBe(`exited with code 1: ${words}`);
});

test("a large report arrives whole", async () => {
  const { stdout } = await attempt(node(`console.log(JSON.stringify(Array(1e6).fill("дом")))`));
  expect(new Set(JSON.parse(stdout))).toEqual(new Set(["дом"]));
});

test("endless output stops the command, and says so", async () => {
  const result = await attempt(["yes"]);
  expect(describeEnd(result)).toMatch(/printing more than 128 MB/);
  expect([result.code, result.stdout.length < 1e6]).toEqual([null, true]);
});

test("the memory limit counts the processes together", async () => {
  const hog = `"${process.execPath}" -e "globalThis.held = Buffer.alloc(100e6, 1); setTimeout(() => {}, 6e5)"`;
  expect((await attempt(`${hog} & ${hog}`, { memoryMb: 220 })).end).toBe("out-of-memory");
});

test("aborting asks the command to end, kills it if it stays, and rejects", async () => {
  const cwd = tempDir();
  const controller = new AbortController();
  const stubborn = "trap 'echo $$ >asked' TERM; echo $$ >pids; while :; do sleep 1; done";
  const running = attempt(stubborn, { cwd, signal: controller.signal });
  const pids = await pidsIn(path.join(cwd, "pids"));
  controller.abort(new Error("Interrupted"));
  await expect(running).rejects.toThrow("Interrupted");
  expect(await pidsIn(path.join(cwd, "asked"))).toEqual(pids);
  expect(pids.filter(isRunning)).toEqual([]);
});

test("a background process ends with the command", async () => {
  const { code, stdout } = await attempt("sleep 600 & echo $!");
  expect([code, isRunning(stdout.trim())]).toEqual([0, false]);
});

test.runIf(process.platform === "linux")("so does an orphan that left the group", async () => {
  const cwd = tempDir();
  await attempt(node(`${leaveGroup()} child.unref();`), { cwd });
  expect((await pidsIn(path.join(cwd, "pids"))).filter(isRunning)).toEqual([]);
});

test("an orphan that cannot be found does not hold up the result", async () => {
  const cwd = tempDir();
  const result = await attempt(node(`${leaveGroup("env: {}")} console.log("done"); child.unref();`), { cwd });
  for (const pid of (await pidsIn(path.join(cwd, "pids"))).filter(isRunning)) process.kill(pid);
  expect(result).toMatchObject({ code: 0, stdout: "done\n" });
});

test("without /proc, ps finds the descendants and their memory", async () => {
  const cwd = tempDir();
  const child = spawn(process.execPath, ["-e", leaveGroup()], { cwd, detached: true, stdio: "ignore" });
  const pids = await pidsIn(path.join(cwd, "pids"));
  const family = new ProcessTree(child.pid, "UNUSED=", psTable);
  const megabytes = await family.residentMb();
  await family.end();
  expect([megabytes > 10, pids.filter(isRunning)]).toEqual([true, []]);
});

const runner = (command, cwd) =>
  startModule(`import { run } from "./src/platform/process/run.ts";
    await run(${JSON.stringify(command)}, { cwd: ${JSON.stringify(cwd)}, timeoutMs: 600000 });`);

test("when we are killed, our commands end too", async () => {
  const cwd = tempDir();
  const command = process.platform === "linux" ? node(leaveGroup()) : "sleep 600 & echo $$ $! >pids; wait";
  const child = runner(command, cwd);
  const pids = await pidsIn(path.join(cwd, "pids"));
  expect(pids.filter(isRunning)).toEqual(pids);
  child.kill("SIGKILL");
  await eventually(() => !pids.some(isRunning));
});

test("so do those that dropped their environment", async () => {
  const cwd = tempDir();
  const child = runner(
    ["env", "-i", "/bin/sh", "-c", "/bin/sleep 0.1; echo $$ >pids; exec /bin/sleep 600"],
    cwd,
  );
  const [pid] = await pidsIn(path.join(cwd, "pids"));
  expect(isRunning(pid)).toBe(true);
  child.kill("SIGKILL");
  await eventually(() => !isRunning(pid));
});

test("the watcher keeps neither us nor our output open", async () => {
  expect(await once(runner("true", tempDir()), "close")).toEqual([0, null]);
});
