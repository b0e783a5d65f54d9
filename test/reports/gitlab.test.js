import { expect, test } from "vitest";
import { renderCodeQuality } from "../../src/reports/gitlab.ts";
import { row, verdict } from "./samples.js";

const entries = (fields) => JSON.parse(renderCodeQuality(verdict({ findings: [], ...fields })));

test("only a run that checked everything gives an empty report", () => {
  expect(entries({ status: "pass", gates: [row("tests", "PASS")] })).toEqual([]);
  const gates = [
    row("tests", "ERROR", { reason: "timed out" }),
    row("lint", "PARTIAL", { reason: "no eslint" }),
  ];
  expect(entries({ status: "error", gates })).toMatchObject([
    { severity: "blocker", description: "Could not decide: tests: timed out" },
    { severity: "info", description: "Not checked: lint: no eslint" },
  ]);
});
