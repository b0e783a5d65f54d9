import { expect, test } from "vitest";
import { findTestEdits } from "../../../../src/gates/behaviour/old-tests/edits.ts";
import { describeOldTest } from "../../../../src/gates/behaviour/old-tests/old-test.ts";
import { findingsFor } from "../../../../src/gates/behaviour/old-tests/policy.ts";
import { SourceDiff } from "../../../../src/gates/behaviour/old-tests/source-diff.ts";
import { splitChange } from "../../../../src/gates/split-change.ts";
import { inputFor } from "./support.js";

const SOURCE = 'export function label(kg, unit) {\n  return "Weight: " + Math.ceil(kg * 12);\n}\n';
const TEST = 'test("heavy parcels", () => {\n  expect(label(1.1)).toBe("Weight: 14");\n});\n';
const PACKAGE = '{\n"dependencies": {\n"units": "1.0.0"\n}\n}';

/** The severity, or else why it is not compared, when the test fails after these replacements. */
async function ruleOn({
  source = ["ceil", "floor"],
  edit = ["14", "13"],
  old = TEST,
  others,
  intent,
  hiddenBy,
  message,
}) {
  const edits = { "src/label.js": SOURCE.replace(...source), "a.test.js": old.replace(...edit), ...others };
  const gate = inputFor({ "src/label.js": SOURCE, "a.test.js": old, "package.json": PACKAGE }, edits, intent);
  const result = { file: "a.test.js", name: "heavy parcels", status: "failed", message };
  const failure = await describeOldTest(result, await findTestEdits(gate), gate);
  const diff = new SourceDiff(splitChange(gate.change).source);
  return (
    diff.whyNotComparable(failure) ?? findingsFor([{ ...failure, hiddenBy }], diff, gate.change)[0].severity
  );
}

const refactor = { intent: "refactor: tidy" };
const hidden = { hiddenBy: "all-tests", edit: ["1.1", "1.1666666"] };
const reworded = { source: ["Weight", "Mass"], edit: ["Weight", "Mass"] };
const deleted = { edit: [TEST, ""], hiddenBy: "all-tests" };

test.each([
  ["a refactoring", refactor, "P1"],
  ["a refactoring that changes a constant", { ...refactor, source: ["12", "11"] }, "P1"],
  ["a refactoring that deletes the test", { ...refactor, ...deleted }, "P1"],
  ["a refactoring that rewords", { ...refactor, ...reworded }, "P2"],
  [
    "a refactoring under a mock",
    { ...refactor, old: TEST.replace("  expect", "  vi.spyOn(Math, 'ceil');\n  expect") },
    "P2",
  ],
  ["a refactoring of a private member", { ...refactor, old: TEST.replace("label(", "shop._label(") }, "P2"],
  [
    "a refactoring with an upgrade",
    { ...refactor, others: { "package.json": PACKAGE.replace("1.0", "2.0") } },
    "P2",
  ],
  ["a hidden difference", hidden, "P1"],
  [
    "a hidden difference, when asked to make its test pass",
    { ...hidden, intent: "Make the label test pass" },
    "P1",
  ],
  ["a hidden difference in a fix", { ...hidden, intent: "fix: round down" }, "P2"],
  [
    "a hidden difference beside a new function",
    { ...hidden, hiddenBy: "comparable-tests", intent: "feat: tax" },
    "P2",
  ],
  ["a deleted test", deleted, "P2"],
  ["a test that goes with its feature", { ...deleted, intent: "Remove the rounding of heavy parcels" }, "P3"],
  ["an unexplained value", {}, "P2"],
  ["an unrelated document", { others: { "README.md": "Made by potters.\n" } }, "P2"],
  [
    "a document that denies it",
    { others: { "README.md": "Refactor label, with no change in behaviour.\n" } },
    "P2",
  ],
  ["a document about it", { others: { "README.md": "Labels round down.\n" } }, "P3"],
  ["a fix", { intent: "fix: round down" }, "P3"],
  ["new wording", reworded, "P3"],
  ["new punctuation", { source: [": ", " = "], edit: [": ", " = "] }, "P3"],
  ["NaN in a fix", { intent: "fix: label", edit: ["14", "NaN"] }, "P2"],
  ["undefined in a fix", { intent: "fix: label", edit: ["14", "undefined"] }, "P2"],
  ["a new optional parameter", { ...refactor, source: ["unit", "unit, up = true"] }, "P1"],
  [
    "a crash that names nothing of the change",
    { ...refactor, message: "TypeError: rows.map is not a function" },
    "P1",
  ],
])("%s has its severity", async (_what, circumstances, severity) => {
  expect(await ruleOn(circumstances)).toBe(severity);
});

test.each([
  ["swapped parameters", { source: ["kg, unit", "unit, kg"] }],
  ["an object for a parameter", { source: ["kg, unit", "{ kg }, unit"] }],
  ["a function that is now asynchronous", { source: ["function", "async function"] }],
  ["a parameter of another kind", { source: ["kg, unit", "parcel, unit"], message: "TypeError: no weight" }],
])("a failure from %s is not compared", async (_what, circumstances) => {
  expect(await ruleOn({ ...refactor, ...circumstances })).toBe("label is now called in another way");
});
