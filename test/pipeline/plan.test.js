import { expect, test } from "vitest";
import { plan, selectGates } from "../../src/pipeline/plan.ts";
import { withinTimeLimit } from "../../src/pipeline/time-limit.ts";

test("gates that run the project take turns, and none is skipped for another's failure", () => {
  const subject = { change: { files: [] }, config: { profile: "standard", gates: {} }, route: "code" };
  const steps = Object.fromEntries(plan(selectGates({}), subject, {}).map((step) => [step.gate, step]));
  const waitedOnly = ({ after, needs }) => after.filter((gate) => !needs.includes(gate));
  expect([steps.lint, steps.mutation, steps.smoke].map(waitedOnly)).toEqual([
    [],
    ["behaviour", "redgreen"],
    ["behaviour", "redgreen", "mutation"],
  ]);
});

test.each([
  [{}, false],
  [{ command: "./start" }, true],
])("when time is up, smoke with %j is owed: %s", async (smoke, isOwed) => {
  const { signal } = new AbortController();
  const run = { signal, timeUp: AbortSignal.abort(), config: { smoke, models: {}, review: {} } };
  const result = await withinTimeLimit(run, "smoke", async (timed) => {
    timed.signal.throwIfAborted();
    return { findings: [] };
  });
  expect("waiting" in result).toBe(isOwed);
});
