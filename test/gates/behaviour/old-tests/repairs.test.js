import { expect, test } from "vitest";
import { isRepair } from "../../../../src/gates/behaviour/old-tests/repairs.ts";

const CODE = 'test("label", () => {\n  equal(label({ weight: 2 }), "2 parcels");\n});';

test.each([
  ["a misspelt key", "label({ wieght: 2 })", "label({ weight: 2 })", true],
  ["a forgotten await", "equal(label(box), 2)", "equal(await label(box), 2)", true],
  ["new set-up", "", "mock.timers.enable();", true],
  ["a dropped await", "await rejects(label(box))", "rejects(label(box))", false],
  ["another number", "equal(n, 1200)", "equal(n, 1300)", false],
  ["another ending", '"2 parcels"', '"2 parcel"', false],
  ["another case", '"Parcel"', '"parcel"', false],
  ["the source's own misspelling", '"2 parcels"', '"2 parsels"', false],
  ["a patch of the subject", "", 'mock.method(post, "label", fixed);', false],
  ["another line of expected output", "", "total: 0", false],
])("%s, from %j to %j, is a repair: %s", (_what, old, now, expected) => {
  const edit = { removed: [old], added: [now] };
  const failed = { result: { message: "AssertionError" }, code: CODE, texts: { before: CODE }, edit };
  expect(isRepair(failed, "const label = (parcel) => parcel.weight + ' parsels';")).toBe(expected);
});

test.each([
  ["get(doc_id=ids) == all", "get(doc_ids=ids) == all", true],
  ["get(doc_id=ids) == all", "get(doc_ids=ids) == []", false],
  ["get(doc_id=ids) == all", "get(cond=ids) == all", false],
  ["get(1) == dict(item=1)", "get(1) == dict(items=1)", false],
  ["get(1) == doc_id", "get(1) == doc_ids", false],
])("a keyword's change from %j to %j is a repair: %s", (old, now, expected) => {
  const edit = { removed: [old], added: [now] };
  const failed = { result: { message: "AssertionError" }, code: "", texts: { before: "" }, edit };
  const source = "def get(cond=None, doc_id=None, doc_ids=None):\n    return dict(items=1, item=2)";
  expect(isRepair(failed, source)).toBe(expected);
});

test.each([
  ["ValueError: bad date", "2024-01-05", true],
  ["ValueError: bad date", "2024/01-06", false],
  ["assert 4 == 5", "2024-01-05", false],
])("after %j, a malformed input that becomes %j is a repair: %s", (message, input, expected) => {
  const edit = { removed: ['day("2024/01-05")'], added: [`day("${input}")`] };
  const failed = { result: { message }, code: "", texts: { before: "" }, edit };
  expect(isRepair(failed, 'raise ValueError("bad date")')).toBe(expected);
});
