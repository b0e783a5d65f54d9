// No real client is ever run: PATH holds only the stand-ins.
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { openModel } from "../../src/models/open-model.ts";
import { removeAgentSettings } from "../../src/models/workdirs.ts";
import { tempDir } from "../support/project.js";
import { CLEAN, failure, KEY, task } from "./fixtures.js";

const lines = (...events) => events.map((event) => JSON.stringify(event)).join("\n");

const OUTPUT = {
  claude: lines({
    subtype: "success",
    structured_output: { findings: [] },
    usage: { input_tokens: 100, cache_read_input_tokens: 20, output_tokens: 30 },
  }),
  codex: lines(
    { type: "error", message: "Reconnecting" },
    { type: "item.completed", item: { type: "agent_message", text: "Looking." } },
    { type: "item.completed", item: { type: "agent_message", text: CLEAN } },
    { type: "turn.completed", usage: { input_tokens: 120, cached_input_tokens: 20, output_tokens: 30 } },
  ),
  gemini: lines({
    response: CLEAN,
    stats: { models: { m: { tokens: { prompt: 120, candidates: 20, thoughts: 10 } } } },
  }),
};

async function standIn(provider, { stdout = OUTPUT[provider], code = 0, isolated, ...settings } = {}) {
  const [bin, cwd] = [tempDir(), tempDir()];
  const log = path.join(bin, "seen.json");
  const script = `#!${process.execPath}
    const fs = require("node:fs");
    const names = ["PROOFMARK_NESTED", "ANTHROPIC_API_KEY", "CODEX_API_KEY", "GEMINI_API_KEY"];
    const env = names.filter((name) => process.env[name]);
    const seen = { args: process.argv.slice(2).join(" "), input: fs.readFileSync(0, "utf8"), env };
    fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify(seen));
    console.log(${JSON.stringify(stdout)});
    process.exitCode = ${code};`;
  fs.writeFileSync(path.join(bin, provider), script, { mode: 0o755 });
  vi.stubEnv("PATH", bin);
  for (const vendor of ["ANTHROPIC", "CODEX", "GEMINI"]) vi.stubEnv(`${vendor}_API_KEY`, KEY);
  const model = await openModel({ provider, ...settings }, { cwd, isolated });
  const ask = () => model.answer(task, new AbortController().signal);
  return { bin, cwd, ask, seen: () => JSON.parse(fs.readFileSync(log, "utf8")) };
}

test.each([
  ["claude", "--safe-mode --tools Read,Grep,Glob"],
  ["codex", "--sandbox read-only"],
  ["gemini", "--policy"],
])("%s runs read-only, without API keys, and its tokens are counted", async (provider, flags) => {
  const { ask, seen } = await standIn(provider);
  expect(await ask()).toEqual({ text: CLEAN, tokens: { input: 120, output: 30 } });
  const { args, input, env } = seen();
  expect(args).toContain(flags);
  expect(input).toContain(task.prompt);
  expect(args + input).toContain(JSON.stringify(task.schema));
  expect(env).toEqual(["PROOFMARK_NESTED"]);
});

test("API billing passes on that vendor's key alone", async () => {
  const { ask, seen } = await standIn("codex", { billing: "api" });
  await ask();
  expect(seen().env).toEqual(["PROOFMARK_NESTED", "CODEX_API_KEY"]);
});

test("an isolated client is allowed no tool", async () => {
  const { cwd } = await standIn("gemini", { isolated: true });
  const policy = fs.readFileSync(path.join(cwd, ".gemini/proofmark-policy.toml"), "utf8");
  expect(policy.match(/allow|deny/g)).toEqual(["deny"]);
});

test.each([
  ["claude", lines({ subtype: "success", is_error: true, result: `Not logged in: ${KEY}` }), 0, "auth"],
  ["codex", lines({ type: "turn.failed", error: { message: "You hit your usage limit" } }), 1, "quota"],
  [
    "codex",
    lines({ type: "item.completed", item: { type: "agent_message", text: CLEAN } }),
    0,
    "bad-response",
  ],
  ["gemini", OUTPUT.gemini, 1, "crashed"],
  ["gemini", lines({ response: "" }), 0, "empty"],
])("%s printing %s with exit %i is a failure: %s", async (provider, stdout, code, kind) => {
  const error = await failure((await standIn(provider, { stdout, code })).ask());
  expect(error.kind).toBe(kind);
  expect(error.message).not.toContain(KEY);
});

test("a missing client is named, with the remedy", async () => {
  const { bin, ask } = await standIn("gemini");
  fs.rmSync(path.join(bin, "gemini"));
  expect((await failure(ask())).message).toBe("gemini could not start. Install it, on PATH.");
});

test("agents' settings and instructions are cleared at any depth, as are ignored files", async () => {
  const root = tempDir();
  const kept = ["src/agents.ts", "docs/my-AGENTS.md", ".env.example"];
  const gone = ["AGENTS.md", "src/claude.local.md", "a/.gemini/settings.json", ".env", "private/x.txt"];
  for (const file of [...kept, ...gone]) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), "");
  }
  await removeAgentSettings(root, [...kept, ...gone], ["private/**"]);
  expect([...kept, ...gone].filter((file) => fs.existsSync(path.join(root, file)))).toEqual(kept);
});
