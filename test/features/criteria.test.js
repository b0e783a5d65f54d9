import { expect, test } from "vitest";
import { asksForNothingNew, criteriaOf, linkTests } from "../../src/features/evidence/criteria.ts";
import { objectionsOfMutants } from "../../src/features/evidence/mutants.ts";

const TESTS = [
  { file: "t.py", name: "Rows > test_two_rows[a]", failedBefore: true, isInChangedFile: true },
  { file: "t.py", name: "Rows > test_commas", failedBefore: true, isInChangedFile: true },
  { file: "old.py", name: "test_header", failedBefore: false, isInChangedFile: false },
];
const item = (acceptanceCriteria, type = "feature") => ({ type, title: "Export", acceptanceCriteria });

test.each([
  [["Anything"], {}, [2]],
  [["Two rows (REQ-CSV-01)", "Quoting"], {}, [1, "No test is named"]],
  [["A", "B"], { 1: ["test_two_rows"], 2: ["t.py::Rows::test_commas"] }, [1, 1]],
  [["A", "B"], { 1: ["Rows"], 2: ["test_commas"] }, [2, 1]],
  [["A", "B"], { 1: ["test_commas"], 2: ["test_commas"] }, [1, "one of its own"]],
  [["A"], { 1: ["commas"] }, ["No passing test"]],
  [["A"], { 1: ["test_header"] }, ["passes without the change"]],
  [["[unchanged] A", "[no test] B"], { 1: ["test_header"], 2: ["test_commas"] }, [1, 0]],
])("%j with the claims %j gets %j", (criteria, claims, wanted) => {
  const linked = linkTests(criteriaOf(item(criteria)), TESTS, claims);
  expect(linked.map(({ tests, objection }) => objection ?? tests.length)).toEqual(
    wanted.map((one) => (typeof one === "string" ? expect.stringContaining(one) : one)),
  );
});

test("only an item that keeps behaviour may have nothing new to show", () => {
  const items = [item(["[unchanged] A"]), item(["[unchanged] A", "B"]), item(["A"], "refactor")];
  expect(items.map(asksForNothingNew)).toEqual([true, false, false]);
});

test("a survivor breaks the chain if a test could surely kill it, or if none was killed", () => {
  const findings = [{ witness: {} }, { rule: "uncovered" }, {}, { severity: "P3" }].map((more, line) => ({
    ...{ gate: "mutation", rule: "survived", severity: "P2", file: "a", line, ...more },
  }));
  const objections = (killed) =>
    objectionsOfMutants({ gates: [{ gate: "mutation", mutants: { killed } }], findings });
  expect([objections(1).length, objections(0).length]).toEqual([2, 3]);
});
