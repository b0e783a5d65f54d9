import { expect, test } from "vitest";
import { adviceOf, agreementOf, mayBePromoted } from "../../../src/core/review/advisory.ts";
import { tidyFacts } from "../../../src/core/review/learned.ts";
import { privateTermsIn, tagsIn, vendorOf } from "../../../src/core/review/oversight.ts";

test("a remark keeps its id when its line moves, and a repeat is dropped", () => {
  const remark = { lane: "prose", tier: "NOTE", file: "a.md", line: 1, quote: "Stop.", issue: "When?" };
  const [first, ...rest] = adviceOf([remark, { ...remark, line: 9 }, { ...remark, issue: "Why?" }]);
  expect(rest).toMatchObject([{ issue: "Why?" }]);
  expect(adviceOf([{ ...remark, line: 9 }])[0].id).toBe(first.id);
});

test("the weightiest remarks come first, each with an id of twelve characters", () => {
  const advice = adviceOf(["SHOULD-CONSIDER", "NOTE", "MUST-ADDRESS"].map((tier) => ({ tier, issue: tier })));
  expect(advice.map(({ tier }) => tier)).toEqual(["MUST-ADDRESS", "SHOULD-CONSIDER", "NOTE"]);
  expect(advice[0].id).toMatch(/^[\da-f]{12}$/);
});

test("only a trailer tags a change", () => {
  expect(tagsIn("This is irreversible.\n\nproofmark-tag: Launch-Gating, other\r\n")).toEqual([
    "launch_gating",
  ]);
});

test.each([
  [{ provider: "openai-compatible", model: "anthropic/claude-x" }, "Anthropic"],
  [{ provider: "openai", model: "next" }, "OpenAI"],
  [{ provider: "azure-openai", model: "deployment" }, undefined],
  [{ provider: "codex" }, "OpenAI"],
  [{ provider: "openai-compatible", model: "home-grown" }, undefined],
])("the vendor of %j is %s", (settings, vendor) => {
  expect(vendorOf(settings)).toBe(vendor);
});

test("a private term is found in any case, and across a wrapped comment", () => {
  const bundle = "+ 1 | // for PROJECT\n+ 2 | // heron, in c++";
  expect(privateTermsIn(bundle, ["Project Heron", "C++", "egret"])).toEqual(["Project Heron", "C++"]);
});

test("a bar within a line is no margin, and joins no words into a private term", () => {
  expect(privateTermsIn("he | ron", ["heron"])).toEqual([]);
});

test("only a few facts are kept, each once and on one short line", () => {
  expect(tidyFacts(["a\n b", " ", "a b", "x".repeat(301), "c", "d"])).toEqual([
    "a b",
    `${"x".repeat(299)}…`,
    "c",
  ]);
});

test.each([
  [19, 0, false],
  [19, 1, true],
  [18, 2, false],
  [0, 0, false],
])("with %i real and %i false findings, promotion is %s", (real, mistaken, expected) => {
  expect(mayBePromoted({ real, mistaken })).toBe(expected);
});

test("each model's agreement counts only what both sides decided", () => {
  const verdicts = [
    "m pass pass",
    "m block pass",
    "m block pass",
    "m pass block",
    "m undecided pass",
    "m pass undecided",
    "a undecided block",
  ]
    .map((row) => row.split(" "))
    .map(([model, verdict, real]) => ({ model, verdict, real }));
  expect(agreementOf(verdicts)).toEqual([
    { model: "a", compared: 0, onlyShadowBlocked: 0, onlyRealBlocked: 0, undecided: 1 },
    { model: "m", compared: 4, rate: 0.25, onlyShadowBlocked: 2, onlyRealBlocked: 1, undecided: 2 },
  ]);
});
