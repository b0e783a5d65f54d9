import fc from "fast-check";
import { expect, test } from "vitest";
import { listText } from "../../src/cli/commands/findings/text.ts";
import { witnessOf } from "../../src/gates/behaviour/old-tests/witness.ts";
import { messageToAgent } from "../../src/hooks/agents/stop-message.ts";
import { fixPrompt } from "../../src/operations/fix/prompt.ts";
import { reviewBody } from "../../src/operations/publish/bodies.ts";
import { planFor } from "../../src/operations/publish/plan.ts";
import { renderReport } from "../../src/pipeline/verdicts/render.ts";
import { VERDICT } from "../../src/pipeline/verdicts/schema.ts";
import { abridge } from "../../src/reports/witness.ts";
import { difference, finding, row, SEEDED, verdict } from "./samples.js";

const judged = (findings, fields = {}) =>
  verdict({ gates: [row("behaviour", "PASS", { calls: 214, ...fields })], findings });
const sectionOf = async (given) => /^Behaviour[\s\S]*?(?=\n\n\S)/m.exec(await renderReport(given, "text"))[0];

const oldTest = difference(
  { call: "bulk orders", before: "90", after: "100", source: "test" },
  { id: "0ld7e570", rule: "old-test-fails", file: "test/price.test.js", line: 14 },
);
const blocker = difference(
  { call: "fee(9)", source: "recorded" },
  { id: "b10c", severity: "P1", blocking: true },
);
const mutant = finding({ gate: "mutation", original: ">=", replacement: ">", witness: difference().witness });
const unsafe = ["save", "load"].map((name) => ({ file: "src/db.js", name, reason: "it writes a file" }));

test("differences are aligned, and what was not compared is named", async () => {
  const given = judged([difference(), oldTest], { notCompared: unsafe });
  expect((await sectionOf(given)).split("\n")).toEqual([
    "Behaviour · 214 calls compared, 2 differences",
    "  shipping(50)     0 → 5     src/cart.js:8           no test covers this",
    '  "bulk orders"   90 → 100   test/price.test.js:14   the test as it was before the change',
    "  Not compared (2): save, load (it writes a file)",
  ]);
  const report = await renderReport(given, "text");
  expect(report).toContain("Nothing blocks; 2 differences in behaviour to consider.");
  expect(report).not.toContain("Not blocking");
});

test("a difference that blocks comes first with its reason and id, and is told once", async () => {
  const report = await renderReport(judged([difference(), blocker]), "text");
  expect(report).toMatch(
    /fee\(9\).*\n +P1, blocks {2}behaviour · changed · b10c\n.*now behaves[\s\S]*shipping\(50\)/,
  );
  expect(report.match(/fee\(9\)|now behaves/g)).toHaveLength(2);
});

test("every blocker is listed, and other differences are counted past twenty", async () => {
  const some = (length, fields) => Array.from({ length }, (_, n) => difference({ call: `f(${n})` }, fields));
  expect(await sectionOf(judged(some(25)))).toMatch(/f\(19\).*\n {2}… and 5 more differences/);
  expect(await sectionOf(judged(some(25, { blocking: true })))).toContain("f(24)");
});

test("agreement is counted, and a waived difference is not passed off as agreement", async () => {
  expect(await sectionOf(judged([]))).toBe("Behaviour · 214 calls compared, no difference");
  expect(await sectionOf({ ...judged([]), waived: [difference()] })).toContain("1 difference, 1 waived");
  expect(await renderReport(verdict(), "text")).not.toContain("Behaviour");
});

test("long results stand one above the other, cut around where they differ", async () => {
  const page = (middle) => `${"a".repeat(500)}${middle}${"z".repeat(500)}`;
  const lines = (await sectionOf(judged([difference({ before: page("OLD"), after: page("NEW") })]))).split(
    "\n",
  );
  expect(lines[2]).toMatch(/^ +before {2}…a+OLDz+…$/);
  expect(lines[3].indexOf("NEW")).toBe(lines[2].indexOf("OLD"));
  expect(Math.max(...lines.map(({ length }) => length))).toBe(100);
});

test("two results that differ still differ once they are cut, and no character is split", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "b", " ", "\n", "😀", "😁", "\u200b"),
    maxLength: 80,
    size: "max",
  });
  const property = fc.property(text, text, text, (shared, one, other) => {
    fc.pre(one !== other);
    const { before, after } = abridge(
      { call: "f()", before: `(${shared}${one})`, after: `(${shared}${other})` },
      40,
    );
    expect(before).not.toBe(after);
    expect(Math.max(before.length, after.length)).toBeLessThanOrEqual(40);
    expect(before + after).not.toMatch(/\p{Surrogate}|\n|\u200b/u);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ["", '""'],
  ["a ", '"a "'],
  ["a\u00a0b\n", "a\\u00a0b\\n"],
])("the result %j can be seen", (before, shown) => {
  expect(abridge({ call: "f()", before, after: "a" }, 40).before).toBe(shown);
});

test.each(["sarif", "github", "gitlab"])(
  "%s has the witness in its message, white space and all",
  async (format) => {
    const report = await renderReport(judged([difference({ before: "'a  b'" }), mutant]), format);
    expect(report).toContain("shipping(50): 'a  b' → 5 (no test covers this)");
    expect(report).toContain("shipping(50) gives 0, and the mutant gives 5");
  },
);

test("Markdown lists each difference, and numbers only those that warn or block", async () => {
  const report = await renderReport(
    judged([blocker, mutant, difference()], { notCompared: unsafe }),
    "markdown",
  );
  expect(report).toContain("| `shipping(50)` | `0` | `5` | `src/cart.js:8` | no test covers this |");
  expect(report).toContain("**Witness:** `shipping(50) gives 0, and the mutant gives 5`");
  expect(report).toContain("- `load` · `src/db.js` · it writes a file");
  expect(report).toContain("Critical: 2 · Warnings: 0 · Suggestions: 0");
});

test("a pull request's review leads with the differences, and comments only on those to mend", () => {
  const given = judged([blocker, difference()]);
  const patches = new Map([["src/cart.js", "@@ -8 +8 @@\n+  return 5;"]]);
  const { additions } = planFor(given, { name: "ci", comments: [], patches, isHeadJudged: true });
  expect(additions.map(({ finding: { id } }) => id)).toEqual([blocker.id]);
  const body = reviewBody(given, new Set([blocker]), { name: "ci", commit: "c".repeat(40) });
  expect(body).toMatch(/### Behaviour · 214 calls[\s\S]*fee\(9\)[\s\S]*shipping\(50\)[\s\S]*\| Gate \|/);
  expect(body).not.toContain("without a line comment");
});

test("an agent that is sent back, and a builder, are shown the witness", () => {
  expect(messageToAgent(judged([blocker]))).toContain("\n    fee(9): 0 → 5 (the tests make this call)\n");
  expect(fixPrompt({ findings: [blocker], intent: "", scope: [], attempts: [] })).toContain(
    '"call": "fee(9)"',
  );
});

test("the list of findings shows the witness", () => {
  const entry = { ...blocker, number: 1, kind: "finding", outcome: "pending" };
  expect(listText([entry], { colour: false, width: 100 })).toContain("fee(9): 0 → 5");
});

test.each([
  ["in white space", "a b", "a  b"],
  ["after a long opening", `${"a".repeat(300)}1`, `${"a".repeat(300)}2`],
])("an old test's results that differ only %s are shown to differ", (_, expected, got) => {
  const { before, after } = abridge(witnessOf("labels", `Expected: ${expected}\nReceived: ${got}`, ""), 40);
  expect([before.slice(-3), after.slice(-3)]).toEqual([expected.slice(-3), got.slice(-3)]);
});

test("a verdict file with a damaged witness or count is refused", () => {
  const damaged = [
    judged([difference({ before: 0 })]),
    judged([], { calls: "9" }),
    judged([], { notCompared: [{}] }),
  ];
  expect(damaged.map((given) => VERDICT.safeParse(given).success)).toEqual([false, false, false]);
  expect(VERDICT.safeParse(judged([oldTest, mutant], { notCompared: unsafe })).success).toBe(true);
});

test.each(["adds", '"npm run test"'])("the old test %s is shown in one pair of quotes", (call) => {
  expect(abridge({ call, before: "a", after: "b", source: "test" }, 40).call).toMatch(/^"[^"]+"$/);
});
