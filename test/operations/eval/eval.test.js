import { expect, test } from "vitest";
import { readSet } from "../../../src/operations/eval/cases.ts";
import { pairByPlace, scoreCase, totalsOf } from "../../../src/operations/eval/score.ts";
import { shippedPath } from "../../../src/platform/package.ts";

const label = (line) => ({ file: "a.js", lines: [line, line], note: "" });
const finding = (line, blocking = false) => ({ file: "a.js", line, blocking });
const score = (labels, findings) => scoreCase({ name: "", labels }, findings, pairByPlace(labels, findings));

test.each([
  ["a finding five lines away matches", [10], [15], 1],
  ["one six lines away does not", [10], [16], 0],
  ["a label is matched once", [10], [10, 11], 1],
  ["a finding is matched once", [10, 11], [10], 1],
  ["a finding gives way to one with no other label", [10, 18], [14, 8], 2],
])("%s", (_, labels, lines, matched) => {
  const findings = lines.map((line) => finding(line));
  expect(score(labels.map(label), findings).found).toHaveLength(matched);
});

test("a finding matches at any place that it names", () => {
  const elsewhere = { file: "b.js", line: 10 };
  expect(score([label(10)], [elsewhere]).found).toEqual([]);
  expect(score([label(10)], [{ ...elsewhere, also: [finding(90), finding(12)] }]).found).toHaveLength(1);
});

test("totals count blocking findings and blocked clean changes apart", () => {
  const buggy = score([label(1), label(50)], [finding(1), finding(2, true)]);
  expect(totalsOf([buggy, score([], [finding(1, true)]), score([], [])])).toMatchObject({
    precision: 1 / 3,
    recall: 0.5,
    f1: 0.4,
    blocking: { precision: 0.5 },
    clean: { changes: 2, blocked: 1 },
  });
});

test("each shipped bug has a clean twin with the same intent", () => {
  const cases = readSet(shippedPath("eval-set"));
  expect(cases).toHaveLength(16);
  for (const bug of cases.filter(({ labels }) => labels.length > 0)) {
    const twin = cases.find(({ name }) => name === bug.name.replace("/bug", "/clean"));
    expect(twin).toMatchObject({ intent: bug.intent, labels: [] });
    expect(twin.source).not.toEqual(bug.source);
  }
});

test("an unknown case is refused", () => {
  expect(() => readSet(shippedPath("eval-set"), ["unit"])).toThrow('no case "unit"');
});
