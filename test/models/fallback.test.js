import { expect, test, vi } from "vitest";
import { withModelClient } from "../../src/models/client.ts";
import { openStore } from "../../src/platform/store.ts";
import { modelServer, responses } from "../support/model-server.js";
import { project, tempDir } from "../support/project.js";
import { CLEAN, task } from "./fixtures.js";

const { reply, noCredit, tooLong, badKey } = responses["openai-compatible"];

/** Models that share one server, whose script answers them in turn. */
async function chain(script, fallbacks, review = {}) {
  const { baseUrl, requests } = await modelServer(...script);
  const named = (model) => ({ provider: "openai-compatible", model, baseUrl, fallback: fallbacks[model] });
  const models = { default: named("default"), b: named("b"), c: named("c"), me: { provider: "agent" } };
  const { signal } = new AbortController();
  const context = {
    config: { models, review, ignore: [] },
    head: {},
    cache: openStore(tempDir(), ""),
    signal,
  };
  const ask = (options) =>
    withModelClient({ files: [] }, context, async (client) => ({
      ...(await client.ask(task, (value) => ({ kind: "usable", value }), options)),
      warnings: [...client.warnings],
    }));
  return { ask, models, asked: () => requests.map(({ body }) => body.model) };
}

test("a task goes down the chain, and stays with whoever answered it", async () => {
  const { ask, asked } = await chain([noCredit, badKey, reply(CLEAN)], {
    default: ["b"],
    b: ["default", "c"],
  });
  const warnings = [expect.stringMatching(/^"c" stood in for "default".*out of quota.*denied access/)];
  for (const _run of [1, 2]) expect(await ask()).toMatchObject({ model: "openai-compatible/c", warnings });
  expect(asked()).toEqual(["default", "b", "c"]);
});

test("when all fail, every cause is given; an independent review never falls to the author's agent", async () => {
  const { ask } = await chain(
    [noCredit, badKey],
    { default: ["typo", "me", "b"] },
    { required: "independent" },
  );
  expect(await ask()).toMatchObject({
    kind: "failed",
    cause: expect.stringMatching(/default is out of quota.*b denied access/),
    warnings: [expect.stringContaining("not under `models`"), expect.stringContaining("self-review")],
  });
});

test.each([
  ["a prompt that is too long", tooLong, {}],
  ["an overseer's question", noCredit, { isolated: true }],
  ["a shadow's task", noCredit, { model: "b" }],
])("%s goes to no fallback", async (_, response, options) => {
  const { ask, asked } = await chain([response, reply(CLEAN)], { default: ["c"], b: ["c"] });
  expect((await ask(options)).kind).toBe("failed");
  expect(asked()).toHaveLength(1);
});

test("the verdict names the model that answered, and not the one that lacked its key", async () => {
  vi.stubEnv("ABSENT_KEY", "");
  const { b } = (await chain([reply(CLEAN)], {})).models;
  const models = { default: { ...b, model: "first", apiKeyEnv: "ABSENT_KEY", fallback: ["b"] }, b };
  const made = project({ "proofmark.yaml": JSON.stringify({ models }) }).write({
    "a.js": "export const a = 1;\n",
  });
  const { passed, review } = await made.judge({ only: ["review"], profile: "quick" });
  expect(passed).toBe(true);
  expect(review).toMatchObject({
    models: ["openai-compatible/b"],
    passes: [{ model: "openai-compatible/b" }],
    warnings: [expect.stringContaining("Set ABSENT_KEY")],
  });
});
