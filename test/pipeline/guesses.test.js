import { expect, test } from "vitest";
import { withoutAnsweredGuesses } from "../../src/pipeline/guesses.ts";

const finding = (rule, file) => ({ rule, file, severity: "P2", blocking: false });
const integrity = {
  step: { gate: "integrity" },
  result: { findings: [] },
  row: { ms: 1 },
  findings: [
    finding("expected-value-edited", "a.test.js"),
    finding("assertion-weakened", "a.test.js"),
    finding("expected-value-edited", "b.test.js"),
  ],
};

test.each([
  ["has answered for one file", {}, { answered: ["a.test.js"] }, [1, 2]],
  ["was skipped", {}, { skipped: "tests failed" }, [0, 1, 2]],
  ["is left to another shard", { share: { index: 2, count: 2 } }, {}, [1]],
])("the guesses that stand when the behaviour gate %s", (_what, step, result, kept) => {
  const behaviour = { step: { gate: "behaviour", ...step }, result, findings: [] };
  const [{ findings }] = withoutAnsweredGuesses([integrity, behaviour]);
  expect(findings).toEqual(kept.map((index) => integrity.findings[index]));
});
