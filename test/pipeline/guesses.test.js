import { expect, test } from "vitest";
import { awaitsTrial, withoutAnsweredGuesses } from "../../src/pipeline/guesses.ts";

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

const deleted = {
  gate: "integrity",
  rule: "test-deleted",
  file: "a.test.js",
  severity: "P3",
  issue: "Gone.",
};
const trial = (outcome, file = "a.test.js") => ({ deletions: [{ file, outcome, evidence: "Seen." }] });

test.each([
  ["shows no loss", {}, trial("kept"), []],
  ["shows a loss", {}, trial("lost"), [{ severity: "P2", issue: "Gone. Seen." }]],
  ["cannot tell", {}, trial("unknown"), [{ ...deleted, detail: "Seen." }]],
  ["answers for another file", {}, trial("kept", "b.test.js"), [deleted]],
  ["is left to another shard", { share: { index: 2, count: 2 } }, {}, []],
])("what is left of a deleted test's finding when the mutation gate %s", (_what, step, result, left) => {
  const mutation = { step: { gate: "mutation", ...step }, result, findings: [] };
  const [{ findings }] = withoutAnsweredGuesses([{ ...integrity, findings: [deleted] }, mutation]);
  expect(findings).toMatchObject(left);
});

test("a block holds no gate back only while it is all deleted tests, and their trial is still to come", () => {
  const findings = [{ ...deleted, blocking: true }];
  const [early, late, steps] = [{ after: [] }, { after: ["mutation"] }, [{ gate: "mutation" }]];
  expect(awaitsTrial({ findings }, early, steps)).toBe(true);
  expect(awaitsTrial({ findings }, late, steps)).toBe(false);
  expect(awaitsTrial({ findings }, early, [{ gate: "mutation", skip: "switched off" }])).toBe(false);
  const skip = { ...deleted, rule: "test-skipped", blocking: true };
  expect(awaitsTrial({ findings: [...findings, skip] }, early, steps)).toBe(false);
});
