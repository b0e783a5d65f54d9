import { expect, test, vi } from "vitest";
import { openModel } from "../../src/models/open-model.ts";
import { failure, KEY, task } from "./fixtures.js";

const cwd = process.env.TEST_SANDBOX;
const node = (code) => [process.execPath, "-e", code];
const forever = node("setInterval(() => {}, 1000)");

async function ask(command, { timeout, signal = new AbortController().signal, asked = task } = {}) {
  const model = await openModel({ provider: "command", command, timeout }, { cwd });
  return model.answer(asked, signal);
}

test("hands over the whole task on stdin, however large", async () => {
  const asked = { ...task, prompt: task.prompt.repeat(100_000) };
  expect(JSON.parse((await ask("cat", { asked })).text)).toEqual(asked);
});

test("runs marked as nested, with the user's keys and without the repository's location", async () => {
  vi.stubEnv("OPENAI_API_KEY", KEY);
  vi.stubEnv("GIT_INDEX_FILE", "index.lock");
  const { text } = await ask(node("console.log(JSON.stringify({ ...process.env, cwd: process.cwd() }))"));
  expect(JSON.parse(text)).toMatchObject({ PROOFMARK_NESTED: "1", OPENAI_API_KEY: KEY, cwd });
  expect(text).not.toContain("GIT_INDEX_FILE");
});

test.each([
  ["prints nothing", "true", "empty", /stdout/],
  ["replies but exits 3", "echo '{}'; echo broke >&2; exit 3", "crashed", /code 3: broke/],
  ["is missing", ["no-such-reviewer"], "not-found", /`command`/],
  ["is missing in the shell", "no-such-reviewer --fast", "not-found", /`command`/],
  ["prints a key as it fails", 'echo "bad $OPENAI_API_KEY" >&2; exit 1', "crashed", /bad \[key\]/],
])("a command that %s is an error", async (_, command, kind, message) => {
  vi.stubEnv("OPENAI_API_KEY", KEY);
  expect(await failure(ask(command))).toMatchObject({ kind, message: expect.stringMatching(message) });
});

test("a command that hangs times out", async () => {
  expect((await failure(ask(forever, { timeout: 0.2 }))).kind).toBe("timeout");
});

test("an abort ends the command, with the signal's reason", async () => {
  const signal = AbortSignal.timeout(200);
  expect(await failure(ask(forever, { signal }))).toBe(signal.reason);
});

test.each([
  [["node", "tools/my-reviewer.mjs", "--key", KEY], "command:my-reviewer.mjs"],
  [`TOKEN=${KEY} "/opt/my tools/review" ${KEY}`, "command:review"],
  [["python3", "-c", "print(1)"], "command:python3"],
])("labels %j by its program alone", async (command, label) => {
  expect((await openModel({ provider: "command", command }, { cwd })).label).toBe(label);
});
