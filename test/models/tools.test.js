import { expect, test } from "vitest";
import { responses } from "../support/model-server.js";
import { CLEAN, scripted } from "./fixtures.js";

const schema = { type: "object", properties: { path: { type: "string" } } };
const tools = [{ name: "read", description: "Reads.", schema, use: async ({ path }) => `text of ${path}` }];
const local = responses["openai-compatible"];
const call = local.toolCall("read", { path: "a.js" });
const offered = (requests) => requests.map(({ body }) => body.tools !== undefined);

test.each(Object.keys(responses))(
  "%s is sent what its tool call found, and both steps count",
  async (name) => {
    const { toolCall, reply } = responses[name];
    const { ask, requests } = await scripted(name, [toolCall("read", { path: "a.js" }), reply(CLEAN)], {
      tools,
    });
    expect(await ask()).toEqual({ text: CLEAN, tokens: { input: 240, output: 60 } });
    expect(JSON.stringify(requests[1].body)).toContain("text of a.js");
  },
);

test("a model that never stops reading loses its tools, keeps what it read, and cannot pass", async () => {
  const { ask, requests } = await scripted("openai-compatible", [call], { tools });
  await expect(ask()).rejects.toMatchObject({ kind: "empty", tokens: { input: 9 * 120 } });
  expect(offered(requests)).toEqual([...Array(8).fill(true), false]);
  expect(requests[8].body.messages[0].content).toContain("text of a.js");
});

test("tools are withdrawn when the budget runs low", async () => {
  const options = { tools, canAfford: () => false };
  const { ask, requests } = await scripted("openai-compatible", [call, local.reply(CLEAN)], options);
  await ask();
  expect(offered(requests)).toEqual([true, false]);
});

test("a server that rejects tools is not offered them again", async () => {
  const { ask, requests } = await scripted("openai-compatible", [local.noTools, local.reply(CLEAN)], {
    tools,
  });
  await ask();
  await ask();
  expect(offered(requests)).toEqual([true, false, false]);
});

test("lookups that outgrow the context are dropped", async () => {
  const script = [call, local.tooLong, local.reply(CLEAN)];
  const { ask, requests } = await scripted("openai-compatible", script, { tools });
  expect((await ask()).text).toBe(CLEAN);
  expect(JSON.stringify(requests[2].body)).not.toContain("text of a.js");
});

test("Anthropic is asked to cache the shared material and the latest lookup", async () => {
  const { toolCall, reply } = responses.anthropic;
  const { ask, requests } = await scripted("anthropic", [toolCall("read", {}), reply(CLEAN)], { tools });
  await ask({ prompt: "<data-1a>\ncode\n</data-1a>\n\nThis pass." });
  const parts = requests[1].body.messages.flatMap(({ content }) => content);
  const marked = parts.filter((part) => part.cache_control).map(({ text, type }) => text ?? type);
  expect(marked).toEqual(["<data-1a>\ncode\n</data-1a>", "tool_result"]);
});

test("Gemini is asked once more, without tools, after a call that came to nothing", async () => {
  const { strayCall, reply } = responses.google;
  const { ask, requests } = await scripted("google", [strayCall, reply(CLEAN), strayCall], { tools });
  expect((await ask()).text).toBe(CLEAN);
  await expect(ask()).rejects.toMatchObject({
    kind: "cut-off",
    message: expect.stringContaining("UNEXPECTED_TOOL_CALL"),
  });
  expect(offered(requests)).toEqual([true, false, true, false]);
});

test("signed reasoning goes back to its provider as it came", async () => {
  const thought = { type: "thinking", thinking: "Let me look.", signature: "signed" };
  const thoughtful = responses.anthropic.toolCall("read", {});
  thoughtful.body.content.unshift(thought);
  const claude = await scripted("anthropic", [thoughtful, responses.anthropic.reply(CLEAN)], { tools });
  await claude.ask();
  expect(claude.requests[1].body.messages[1].content[0]).toEqual(thought);

  const gemini = await scripted(
    "google",
    [responses.google.toolCall("read", {}), responses.google.reply(CLEAN)],
    { tools },
  );
  await gemini.ask();
  expect(gemini.requests[1].body.contents[1].parts[0].thoughtSignature).toBe("signed");
});
