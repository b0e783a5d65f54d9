import { expect, test } from "vitest";
import { claimKey, waiverOf } from "../../../../src/gates/review/rules/claim-waivers.ts";
import { claim } from "../../../core/review/support.js";

const waived = claim({ rule: "off-by-one", cycle: 1 });
const reworded = { ...waived, issue: "In other words." };

test("a claim's key never changes between versions, since committed waivers name it", () => {
  expect(claimKey(waived)).toMatchInlineSnapshot(`"ad40da65-a74b48"`);
});

test.each([
  ["on another line", { ...waived, line: 40 }, [], "w"],
  ["in the same words, though graver", { ...waived, severity: "P0" }, [reworded], "w"],
  ["in other words", reworded, [], "w"],
  ["in other words, and graver", { ...reworded, severity: "P0" }, [], undefined],
  ["beside the waived one", reworded, [waived], undefined],
  ["beside one about other code", reworded, [{ ...waived, quote: "return 0;" }], "w"],
  [
    "that another pass or cycle words otherwise",
    reworded,
    [
      { ...waived, pass: "b" },
      { ...waived, cycle: 2 },
    ],
    "w",
  ],
  ["under another rule", { ...reworded, rule: "injection" }, [], undefined],
  ["about other code", { ...waived, quote: "return 0;" }, [], undefined],
])("which waiver covers a claim %s", (_, made, others, expected) => {
  const waivers = [
    { id: "unrelated" },
    { id: "w", severity: "P1", claims: ["another-key", claimKey(waived)] },
  ];
  expect(waiverOf(made, [made, ...others], waivers)).toBe(expected);
});

test("a waiver written by hand, with only the finding's id, covers its place at any severity", () => {
  const [id] = claimKey(waived).split("-");
  const made = { ...reworded, severity: "P0" };
  expect(waiverOf(made, [made], [{ id }])).toBe(id);
});

const renamed = { ...waived, rule: "boundary" };
const partial = { ...reworded, quote: "days > 30" };

test.each([
  ["under another rule's name", renamed, [], "w"],
  ["renamed and reworded", { ...renamed, issue: "Nothing is charged on the thirtieth." }, [], "w"],
  ["renamed, in the words of a claim that was merged in", { ...renamed, issue: reworded.issue }, [], "w"],
  ["renamed, and graver", { ...renamed, severity: "P0" }, [], undefined],
  ["renamed, in another file", { ...renamed, file: "src/tax.js" }, [], undefined],
  ["of another defect", { ...renamed, issue: "A missing value is charged nothing." }, [], undefined],
  ["beside another defect", renamed, [{ ...waived, rule: "nan", issue: "Text is accepted." }], "w"],
  ["that quotes part of the line", partial, [], "w"],
  ["beside one that quotes the rest", partial, [{ ...partial, quote: "return 10" }], undefined],
])("a waiver that records its rule and issue, and a claim %s", (_, made, others, expected) => {
  const claims = [claimKey(waived), claimKey({ ...reworded, rule: "limit" })];
  const waiver = { id: "w", severity: "P1", rule: waived.rule, issue: waived.issue, claims };
  expect(waiverOf(made, [made, ...others], [waiver], waived.quote)).toBe(expected);
});
