import { expect, vi } from "vitest";
import { openModel } from "../../src/models/open-model.ts";
import { llamaServer, testWithLlama } from "../support/llama-server.js";
import { failure, KEY, task } from "./fixtures.js";

const question = {
  ...task,
  prompt: "Is `return a - b` a correct body for `add(a, b)`?",
  schema: {
    type: "object",
    properties: { verdict: { enum: ["confirmed", "dismissed"] }, sure: { type: "boolean" } },
    required: ["verdict"],
    additionalProperties: false,
  },
};

async function ask(settings, asked = question) {
  const model = await openModel(settings, { cwd: "." });
  return model.answer(asked, new AbortController().signal);
}

testWithLlama("llama.cpp holds its model to the schema, and counts a cached prompt in full", async () => {
  const settings = await llamaServer("--ctx-size", "512");
  const { text, tokens } = await ask(settings);
  expect(JSON.parse(text).verdict).toMatch(/^(confirmed|dismissed)$/);
  expect(Math.min(tokens.input, tokens.output)).toBeGreaterThan(0);
  expect((await ask(settings)).tokens.input).toBe(tokens.input);
});

testWithLlama("llama.cpp's faults are told apart", async () => {
  vi.stubEnv("LOCAL_KEY", KEY);
  const keyless = await llamaServer("--ctx-size", "512", "--api-key", KEY);
  const settings = { ...keyless, apiKeyEnv: "LOCAL_KEY" };
  const long = { ...question, prompt: question.prompt.repeat(100) };
  expect((await failure(ask(keyless))).kind).toBe("auth");
  expect((await failure(ask(settings, long))).kind).toBe("context-length");
  expect((await failure(ask({ ...settings, maxOutputTokens: 2 }))).kind).toBe("cut-off");
  expect((await failure(ask({ ...settings, baseUrl: `${settings.baseUrl}/api` }))).kind).toBe("not-found");
});
