import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { ModelError } from "../../src/models/model.ts";
import { probeSchema } from "../../src/testing/probes/probe.ts";
import { modelServer, responses, withHeaders } from "../support/model-server.js";
import { CLEAN, failure, KEY, scripted, task } from "./fixtures.js";

const WIRE = {
  anthropic: {
    url: "/v1/messages",
    keyHeader: "x-api-key",
    limit: (body) => body.max_tokens,
    schema: (body) => body.output_config?.format.schema ?? body.tools?.[0].input_schema,
  },
  openai: {
    url: "/v1/responses",
    keyHeader: "authorization",
    limit: (body) => body.max_output_tokens,
    schema: (body) => body.text?.format.schema,
  },
  google: {
    url: "/v1/models/m:streamGenerateContent?alt=sse",
    keyHeader: "x-goog-api-key",
    limit: (body) => body.generationConfig.maxOutputTokens,
    schema: (body) => body.generationConfig.responseSchema,
  },
  "openai-compatible": {
    url: "/v1/chat/completions",
    keyHeader: "authorization",
    limit: (body) => body.max_tokens,
    schema: (body) => body.response_format?.json_schema.schema,
  },
};

describe.each(Object.keys(WIRE))("%s", (provider) => {
  const api = responses[provider];
  const wire = WIRE[provider];

  test("sends the prompt, schema, limit and key, and counts cached and reasoning tokens", async () => {
    const { ask, model, requests } = await scripted(provider, [api.reply(CLEAN)], { maxOutputTokens: 777 });
    expect(await ask()).toEqual({ text: CLEAN, tokens: { input: 120, output: 30 } });
    expect(model.label).toBe(`${provider}/m`);
    const [{ url, headers, body, isStreamed }] = requests;
    expect([url, isStreamed]).toEqual([wire.url, true]);
    expect(headers[wire.keyHeader]).toContain(KEY);
    expect(JSON.stringify(body)).toContain(task.prompt);
    expect(wire.schema(body)).toMatchObject({ properties: task.schema.properties, required: ["findings"] });
    expect(wire.limit(body)).toBe(777);
  });

  test.each([
    ["badKey", "auth", /Check the key in TEST_MODEL_KEY/],
    ["noCredit", "quota", /Add credit/],
    ["unknownModel", "not-found", /serves this `model`/],
    ["tooLong", "context-length", /larger context/],
  ])("%s fails at once as %s, with the server's words and a remedy", async (name, kind, remedy) => {
    const { ask, requests } = await scripted(provider, [api[name]]);
    const error = await failure(ask());
    expect(error).toBeInstanceOf(ModelError);
    expect(error.kind).toBe(kind);
    expect(error.message).toContain(api[name].body.error.message);
    expect(error.message).toMatch(remedy);
    expect(requests).toHaveLength(1);
  });

  test.each([
    ["cut-off", api.cutOff],
    ["refused", api.refusal],
    ["empty", api.reply(" \n")],
  ])("a reply that is %s is an error, and its tokens still count", async (kind, response) => {
    const { ask } = await scripted(provider, [response]);
    expect(await failure(ask())).toMatchObject({ kind, tokens: { input: 120, output: 30 } });
  });

  test("gets past a rate limit and an overload", async () => {
    const busy = [api.rateLimit, api.overloaded].map((step) => withHeaders(step, { "retry-after": "0" }));
    const { ask, retries } = await scripted(provider, [...busy, api.reply(CLEAN)]);
    expect((await ask()).text).toBe(CLEAN);
    expect(retries).toEqual([
      expect.stringContaining("rate-limited"),
      expect.stringContaining("unavailable"),
    ]);
  });

  test("moves a rejected schema into the prompt, and remembers that", async () => {
    const { ask, requests } = await scripted(provider, [api.noSchema, api.reply(CLEAN)]);
    await ask();
    await ask();
    expect(requests.map(({ body }) => Boolean(wire.schema(body)))).toEqual([true, false, false]);
    expect(JSON.stringify(requests[1].body)).toContain("fits this JSON Schema");
  });

  test.each([
    ["a web page", "<html>Sign in</html>"],
    ["an empty object", {}],
    ["an error", { error: { message: "Upstream failed" } }],
  ])("%s with status 200 is no reply", async (_, body) => {
    const { ask } = await scripted(provider, [{ status: 200, body }]);
    expect(await failure(ask())).toBeInstanceOf(ModelError);
  });

  test("hides a key that the server echoes", async () => {
    const { ask } = await scripted(provider, [{ status: 401, body: { error: `${"x".repeat(285)} ${KEY}` } }]);
    const { message } = await failure(ask());
    expect(message).toContain("[key]");
    expect(message).not.toContain(KEY.slice(0, 8));
  });

  test("follows no redirect", async () => {
    const elsewhere = await modelServer(api.reply(CLEAN));
    const { ask } = await scripted(provider, [
      { status: 307, body: "", headers: { location: elsewhere.baseUrl } },
    ]);
    expect((await failure(ask())).message).toContain("HTTP 307");
    expect(elsewhere.requests).toEqual([]);
  });

  test("prints nothing, even for a model that the SDK does not know", async () => {
    const spies = ["log", "info", "warn"].map((method) => vi.spyOn(console, method));
    await (await scripted(provider, [api.reply(CLEAN)])).ask();
    expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
  });
});

test.each([
  ["openai", "overTier", "context-length"],
  ["google", "blockedPrompt", "refused"],
  ["google", "malformed", "cut-off"],
  ["openai-compatible", "aborted", "cut-off"],
])("%s: %s fails at once as %s", async (provider, name, kind) => {
  const { ask, requests } = await scripted(provider, [responses[provider][name]]);
  expect((await failure(ask())).kind).toBe(kind);
  expect(requests).toHaveLength(1);
});

test("Anthropic gets a native schema, or a tool where the schema holds a map", async () => {
  const { reply, toolReply } = responses.anthropic;
  const script = [reply(CLEAN), toolReply({ files: { a: "b" } })];
  const { ask, requests } = await scripted("anthropic", script, { model: "claude-sonnet-4-5" });
  await ask();
  const files = { type: "object", additionalProperties: { type: "string" } };
  expect((await ask({ schema: { type: "object", properties: { files } } })).text).toBe('{"files":{"a":"b"}}');
  expect(requests[0].body.output_config.format.type).toBe("json_schema");
  expect(requests[1].body.tools[0].input_schema.properties.files).toEqual(files);
});

test("a probe is asked for in a schema that Anthropic takes natively, and read as a list or as a map", async () => {
  const { ask, requests } = await scripted("anthropic", [responses.anthropic.reply(CLEAN)], {
    model: "claude-sonnet-4-5",
  });
  await ask({ schema: z.toJSONSchema(z.object({ probe: probeSchema })) });
  const { files } = requests[0].body.output_config.format.schema.properties.probe.properties;
  expect(files).toMatchObject({ type: "array", items: { required: ["path", "text"] } });
  expect(Object.keys(z.toJSONSchema(probeSchema).properties.files).sort()).toEqual([
    "description",
    "items",
    "type",
  ]);
  for (const given of [[{ path: "a.js", text: "b" }], { "a.js": "b" }]) {
    expect(probeSchema.parse({ files: given, command: ["node"] }).files).toEqual({ "a.js": "b" });
  }
});

test.each([
  ["anthropic", "claude-opus-4-6", { thinking: { type: "adaptive" }, output_config: { effort: "high" } }],
  ["anthropic", "claude-sonnet-4-5", { thinking: { type: "enabled", budget_tokens: 16_384 } }],
  ["openai", "a-gateway's-name", { reasoning: { effort: "high" } }],
  ["google", "gemini-3-pro", { generationConfig: { thinkingConfig: { thinkingLevel: "high" } } }],
  ["google", "gemini-2.5-pro", { generationConfig: { thinkingConfig: { thinkingBudget: 16_384 } } }],
  ["openai-compatible", "m", { reasoning_effort: "high" }],
])("%s tells %s its effort, if it has one", async (provider, model, fields) => {
  const sentWith = async (effort) => {
    const { ask, requests } = await scripted(provider, [responses[provider].reply(CLEAN)], { model, effort });
    await ask();
    return requests[0].body;
  };
  expect(await sentWith("high")).toMatchObject(fields);
  expect(JSON.stringify(await sentWith(undefined))).not.toMatch(/effort|thinking/);
});

test("an effort that the SDK would leave out is an error", async () => {
  const { ask } = await scripted("openai", [responses.openai.reply(CLEAN)], {
    model: "gpt-6",
    effort: "minimal",
  });
  expect((await failure(ask())).message).toContain("does not take this `effort`");
});

test("OpenAI is asked not to store the code, and to allow optional fields", async () => {
  const { ask, requests } = await scripted("openai", [responses.openai.reply(CLEAN)]);
  await ask();
  expect(requests[0].body).toMatchObject({ store: false, text: { format: { strict: false } } });
});

describe("a local server", () => {
  const { reply, noSchema } = responses["openai-compatible"];
  const prompt = "const total = price * count;\n".repeat(1000);

  test("that silently drops part of the prompt gives no review", async () => {
    const { ask } = await scripted("openai-compatible", [reply(CLEAN, 2050)]);
    const error = await failure(ask({ prompt }));
    expect(error.kind).toBe("context-length");
    expect(error.message).toContain("read only 2050 tokens");
  });

  test.each([
    ["counts the whole prompt", prompt, 7000],
    ["counts nothing", prompt, 0],
    ["packs indentation into few tokens", `${" ".repeat(80)}x;\n`.repeat(1000), 3000],
  ])("that %s is believed", async (_, text, count) => {
    const { ask } = await scripted("openai-compatible", [reply(CLEAN, count)]);
    expect((await ask({ prompt: text })).text).toBe(CLEAN);
  });

  test("has its model's inline reasoning removed", async () => {
    const script = [reply(`<think>\n{"findings":["draft"]}</think>\n${CLEAN}`), reply(`<think>${CLEAN}`)];
    const { ask } = await scripted("openai-compatible", script);
    expect((await ask()).text).toBe(CLEAN);
    expect((await failure(ask())).kind).toBe("empty");
  });

  test("that rejects the call without a schema too is not asked a third time", async () => {
    const { ask, requests } = await scripted("openai-compatible", [noSchema]);
    expect((await failure(ask())).kind).toBe("bad-request");
    expect(requests).toHaveLength(2);
  });
});
