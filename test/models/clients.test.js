// No real client is ever run: PATH holds only the stand-ins. test/clients/ drives the real ones.
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { serveTools } from "../../src/models/agent-cli/tool-server.ts";
import { openModel } from "../../src/models/open-model.ts";
import { Project, tempDir } from "../support/project.js";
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

async function standIn(provider, options = {}) {
  const { stdout = OUTPUT[provider], stderr = "", code = 0, home = {}, ...settings } = options;
  const bin = tempDir();
  const log = path.join(bin, "seen.json");
  const script = `#!${process.execPath}
    if (process.argv[2] === "debug") return console.log('{"models":[]}');
    const fs = require("node:fs");
    const names = ["PROOFMARK_NESTED", "ANTHROPIC_API_KEY", "CODEX_API_KEY", "GEMINI_API_KEY", "GROQ_API_KEY"];
    const env = names.filter((name) => process.env[name]);
    const session = process.argv.find((word) => word.endsWith(".jsonl"));
    const input = fs.readFileSync(session ?? 0, "utf8");
    const { CODEX_HOME, GEMINI_CLI_HOME, CLAUDE_CODE_EFFORT_LEVEL } = process.env;
    const file = { codex: CODEX_HOME + "/config.toml", gemini: GEMINI_CLI_HOME + "/.gemini/settings.json" }.${provider};
    const told = file ? fs.readFileSync(file, "utf8") : CLAUDE_CODE_EFFORT_LEVEL;
    const seen = { args: process.argv.slice(2).join(" "), input, env, told, cwd: process.cwd() };
    fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify(seen));
    console.log(${JSON.stringify(stdout)});
    console.error(${JSON.stringify(stderr)});
    process.exitCode = ${code};`;
  fs.writeFileSync(path.join(bin, provider), script, { mode: 0o755 });
  vi.stubEnv("PATH", bin).stubEnv("HOME", new Project(tempDir()).write(home).root);
  for (const vendor of ["ANTHROPIC", "CODEX", "GEMINI", "GROQ"]) vi.stubEnv(`${vendor}_API_KEY`, KEY);
  const model = await openModel({ provider, ...settings }, { cwd: bin });
  const ask = () => model.answer(task, new AbortController().signal);
  return {
    bin,
    ask,
    seen: () => (fs.existsSync(log) ? JSON.parse(fs.readFileSync(log, "utf8")) : undefined),
  };
}

test.each(Object.keys(OUTPUT))(
  "%s runs at its effort and without API keys, is counted, and leaves no files",
  async (provider) => {
    const { ask, seen } = await standIn(provider, { effort: "low" });
    expect(await ask()).toEqual({ text: CLEAN, tokens: { input: 120, output: 30 } });
    const { args, input, env, told, cwd } = seen();
    expect(told).toMatch(/^low$|model_reasoning_effort = "low"|"thinkingLevel":"LOW"/);
    expect(input).toContain(task.prompt);
    expect(args + input).toContain("additionalProperties");
    expect(env).toEqual(["PROOFMARK_NESTED"]);
    expect(fs.existsSync(path.dirname(cwd))).toBe(false);
  },
);

test("API billing passes on that vendor's key alone", async () => {
  const { ask, seen } = await standIn("codex", { billing: "api" });
  await ask();
  expect(seen().env).toEqual(["PROOFMARK_NESTED", "CODEX_API_KEY"]);
});

test("Codex is given OPENAI_API_KEY under the name that it reads", async () => {
  const { ask, seen } = await standIn("codex", { billing: "api" });
  vi.stubEnv("CODEX_API_KEY", undefined).stubEnv("OPENAI_API_KEY", KEY);
  await ask();
  expect(seen().env).toContain("CODEX_API_KEY");
});

test("the key that the user's own Codex provider names is passed on", async () => {
  const config = 'model_provider = "mine"\nmodel_providers.mine.env_key = "GROQ_API_KEY"\n';
  const { ask, seen } = await standIn("codex", { home: { ".codex/config.toml": config } });
  await ask();
  expect(seen().env).toEqual(["PROOFMARK_NESTED", "GROQ_API_KEY"]);
});

test.each([
  ["claude", ".claude/settings.json", `{"env": {"KEY": "${KEY}"`, /settings.json cannot be read/],
  ["gemini", ".gemini/settings.json", "{]", /settings.json cannot be read/],
  ["codex", ".codex/config.toml", `token = "${KEY}`, /config.toml cannot be read/],
  ["codex", ".codex/config.toml", 'profile = "gone"', /profile "gone" that does not exist/],
  ["codex", ".codex/config.toml", 'cli_auth_credentials_store = "keyring"', /keyring.*codex login/],
])("%s is not started if %s holds %s", async (provider, file, text, cause) => {
  const { ask, seen } = await standIn(provider, { home: { [file]: text } });
  const { message } = await failure(ask());
  expect(message).toMatch(cause);
  expect(message).not.toContain(KEY);
  expect(seen()).toBeUndefined();
});

const geminiError = (message) =>
  `Error: {\n  code: 429\n}\n${JSON.stringify({ error: { message, code: 41 } }, null, 2)}`;

test.each([
  [geminiError("Please set an Auth method"), "login", "auth", 'Auth method). Log in with "gemini", or set'],
  ["Manual authorization is required", "login", "auth", 'Log in with "gemini"'],
  [
    geminiError('{"error":{"message":"API key expired"}}'),
    "api",
    "auth",
    "(API key expired). Check the key in",
  ],
  [geminiError("You have exhausted your daily quota"), "api", "quota", "daily quota). Wait for"],
  [geminiError("The input exceeds the maximum number of tokens"), "api", "context-length", "fewer paths"],
])("gemini's complaint on stderr is understood: %#", async (stderr, billing, kind, words) => {
  const error = await failure((await standIn("gemini", { stdout: "", stderr, code: 41, billing })).ask());
  expect([error.kind, error.message]).toEqual([kind, expect.stringContaining(words)]);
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

test("tools are served only at the secret address, and only until they are closed", async () => {
  const echo = { name: "echo", description: "", schema: { type: "object" }, use: async ({ word }) => word };
  const server = await serveTools([echo]);
  const params = { name: "echo", arguments: { word: "naïve" } };
  const call = (url) =>
    fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    });
  expect(await (await call(server.url)).text()).toContain('"text":"naïve"');
  expect((await call(new URL("/", server.url))).status).toBe(404);
  await server[Symbol.asyncDispose]();
  await expect(call(server.url)).rejects.toThrow();
});
