import { expect, test } from "vitest";
import { CalledModelBackend, TokenBudget } from "../../src/models/backend.ts";
import { ModelError } from "../../src/models/model.ts";
import { REVIEW_REPLY } from "../../src/models/replies.ts";
import { openStore } from "../../src/platform/store.ts";
import { tempDir } from "../support/project.js";

const clean = '{"findings": []}';

function reviewerSaying(
  replies,
  { budget, tokens = { input: 10, output: 1 }, identity = "one", cache = openStore(tempDir(), "") } = {},
) {
  const prompts = [];
  const answer = async ({ prompt }) => {
    const reply = replies[prompts.push(prompt) - 1];
    if (reply instanceof Error) throw reply;
    return { text: reply, tokens };
  };
  const tokenBudget = new TokenBudget(budget);
  const reviewer = new CalledModelBackend({ label: "m", answer }, identity, {
    cache,
    tokenBudget,
    signal: new AbortController().signal,
  });
  const ask = (id = "a") => reviewer.ask({ id, prompt: "Review." }, REVIEW_REPLY.read);
  return { ask, usage: tokenBudget.usage, prompts, cache };
}

test("retries an unusable reply, says what was wrong, and counts what every attempt cost", async () => {
  const { ask, usage, prompts } = reviewerSaying([
    new ModelError("cut-off", "Cut.", { input: 10, output: 99 }),
    "Fine!",
    clean,
  ]);
  expect(await ask()).toMatchObject({ kind: "answered", value: { findings: [] }, model: "m" });
  expect(usage).toEqual({ calls: 3, tokens: { input: 30, output: 101 } });
  expect(prompts[2]).toMatch(/^Review\.\s+An earlier reply .* no JSON/);
});

test("gives up after three attempts and remembers none of them", async () => {
  const { ask } = reviewerSaying(["No.", "No.", "No.", clean]);
  expect(await ask()).toEqual({
    kind: "failed",
    why: "unusable",
    cause: expect.stringMatching(/3 attempts.*began "No."/),
  });
  expect((await ask()).kind).toBe("answered");
});

test("remembers a reply for the model that gave it, and for no other", async () => {
  const { ask, cache } = reviewerSaying([clean]);
  await ask();
  const [same, other] = ["one", "two"].map((identity) => reviewerSaying([clean], { identity, cache }));
  await Promise.all([same.ask(), other.ask()]);
  expect([same.usage.calls, other.usage.calls]).toEqual([0, 1]);
});

test.each([
  ["auth", "failed", 1],
  ["context-length", "answered", 2],
])("after a failure of kind %s the next task is %s", async (kind, next, calls) => {
  const { ask, usage } = reviewerSaying([new ModelError(kind, "The cause."), clean]);
  expect(await ask("a")).toEqual({ kind: "failed", why: kind, cause: "The cause." });
  expect([(await ask("b")).kind, usage.calls]).toEqual([next, calls]);
});

test.each([
  ["counted", { input: 10, output: 1 }, 11],
  ["estimated", { input: 0, output: 0 }, 6],
])("%s tokens use up the budget, and remembered replies stay free", async (_how, tokens, budget) => {
  const { ask, usage } = reviewerSaying([clean, clean], { budget, tokens });
  await ask("a");
  expect(await ask("b")).toMatchObject({ why: "budget", cause: expect.stringContaining("review.budget") });
  expect([(await ask("a")).kind, usage.calls]).toEqual(["answered", 1]);
});

test("calls made side by side share the budget", async () => {
  const { ask, usage } = reviewerSaying([clean, clean], { budget: 3 });
  await Promise.all([ask("a"), ask("b")]);
  expect(usage.calls).toBe(1);
});
