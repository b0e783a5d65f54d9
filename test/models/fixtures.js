import { afterEach, vi } from "vitest";
import { openModel } from "../../src/models/open-model.ts";
import { modelServer } from "../support/model-server.js";

export const KEY = "sk-test-0123456789-secret";

export const CLEAN = '{"findings":[]}';

export const task = {
  id: "t1",
  kind: "review",
  pass: "quick",
  cycle: 1,
  prompt: "Review this: naïve “code” $(x)",
  schema: {
    type: "object",
    properties: { findings: { type: "array", items: { type: "string" } }, note: { type: "string" } },
    required: ["findings"],
    additionalProperties: false,
  },
};

afterEach(() => vi.unstubAllEnvs());

/** An API model on a scripted server. `onRetry` notes land in `retries`; `stopAtRetry` aborts at the first. */
export async function scripted(provider, script, { stopAtRetry, tools, canAfford, ...settings } = {}) {
  vi.stubEnv("TEST_MODEL_KEY", KEY);
  const server = await modelServer(...script);
  const controller = new AbortController();
  const retries = [];
  const onRetry = (why) => {
    retries.push(why);
    if (stopAtRetry) setImmediate(() => controller.abort(new Error("stopped")));
  };
  const model = await openModel(
    { provider, model: "m", baseUrl: server.baseUrl, apiKeyEnv: "TEST_MODEL_KEY", ...settings },
    { cwd: ".", onRetry, tools, canAfford },
  );
  const ask = (changes) => model.answer({ ...task, ...changes }, controller.signal);
  return { ...server, model, retries, controller, ask };
}

/** The error that a promise rejects with. */
export function failure(promise) {
  return promise.then(
    (value) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(value)}`)),
    (error) => error,
  );
}
