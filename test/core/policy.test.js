import fc from "fast-check";
import { expect, test } from "vitest";
import { faulted, GATE_NAMES, skipped } from "../../src/core/gates.ts";
import {
  decideResult,
  defaultMode,
  hasPostponedTool,
  isBlocking,
  isPostponed,
  postponed,
  sortFindings,
  statusOf,
  withoutPostponed,
} from "../../src/core/policy.ts";
import { EXIT_CODES } from "../../src/core/verdict.ts";

const blocker = { severity: "P1", blocking: true };
const warning = { severity: "P2", blocking: false };
const nit = { severity: "P3", blocking: false };

test.each([
  ["PASS", undefined, { gaps: [], faults: [] }, [nit]],
  ["SKIP", "nothing to do", skipped("nothing to do"), []],
  ["WARN", "1 warning", skipped("nothing to do"), [warning, nit]],
  ["WARN", "2 tests fail on both sides", { caveat: "2 tests fail on both sides" }, [nit]],
  ["WARN", "1 warning", { caveat: "2 tests fail on both sides" }, [warning]],
  ["SKIP", "nothing to do", { caveat: "old failures", skipped: "nothing to do" }, []],
  ["PARTIAL", "no ruff; no tsc", { gaps: ["no ruff", "no tsc"] }, [warning]],
  ["PARTIAL", "no ruff", { gaps: ["no ruff"], skipped: "nothing to do" }, []],
  ["WAITING", "for the agent", { waiting: "for the agent", gaps: ["no ruff"] }, []],
  ["ERROR", "crashed", faulted("crashed"), []],
  ["ERROR", "crashed; hung", { faults: ["crashed", "hung"], waiting: "for the agent" }, [warning]],
  ["FAIL", "1 blocking finding", faulted("crashed"), [blocker, warning]],
  ["HALTED", "for a person", { halted: "for a person" }, [blocker]],
])("a gate is %s (%s) with %j and %j", (result, reason, seen, findings) => {
  expect(decideResult(seen, findings)).toEqual({ result, reason });
});

test.each([
  ["quick", ["errors", "scope", "redgreen", "mutation"]],
  ["standard", ["errors", "scope", "redgreen", "mutation"]],
  ["strict", ["errors", "scope"]],
])("under %s, %j warn and every other gate blocks", (profile, warning) => {
  const inMode = (mode) => GATE_NAMES.filter((gate) => defaultMode(gate, profile) === mode);
  expect(inMode("warn")).toEqual(warning);
  expect(inMode("block")).toEqual(GATE_NAMES.filter((gate) => !warning.includes(gate)));
});

test("a gate that was put off is waiting, and can be told from one that waits for an agent", () => {
  expect(postponed().findings).toEqual([]);
  const row = decideResult(postponed(), []);
  expect(row).toEqual({ result: "WAITING", reason: expect.stringMatching(/time limit/) });
  const rows = [row, { ...row, reason: "for the agent" }, { ...row, result: "SKIP" }];
  expect(rows.map(isPostponed)).toEqual([true, false, false]);
});

test.each([
  ["always", "block", "quick", true],
  ["always", "warn", "strict", false],
  ["strict", "block", "standard", false],
  ["strict", "block", "strict", true],
  ["never", "block", "strict", false],
])("a finding that blocks %s, in mode %s under %s: %s", (blocks, mode, profile, expected) => {
  expect(isBlocking({ blocks }, mode, profile)).toBe(expected);
});

test.each([
  ["pass", []],
  ["pass", ["PASS", "WARN", "PARTIAL", "SKIP"]],
  ["waiting", ["PASS", "WAITING"]],
  ["error", ["WAITING", "ERROR", "PASS"]],
  ["fail", ["ERROR", "FAIL", "WAITING"]],
  ["halted", ["FAIL", "HALTED", "ERROR"]],
])("a run's status is %s when its gates are %j, in any order", (status, results) => {
  const rows = results.map((result) => ({ result }));
  expect([statusOf(rows), statusOf(rows.toReversed())]).toEqual([status, status]);
});

test("the exit codes are those that scripts rely on", () => {
  expect(EXIT_CODES).toEqual({ pass: 0, fail: 1, usage: 2, error: 3, waiting: 4, halted: 4 });
});

test("findings sort by severity, file, line and id, whichever came first", () => {
  const sorted = [
    ["P0", "z.js", 9, "9"],
    ["P1", "B.js", 30, "8"],
    ["P1", "a.js", 2, "7"],
    ["P1", "a.js", 10, "1"],
    ["P1", "a.js", 10, "2"],
  ].map(([severity, file, line, id]) => ({ severity, file, line, id }));
  const shuffled = fc.shuffledSubarray(sorted, { minLength: sorted.length });
  const property = fc.property(shuffled, (findings) => {
    expect(sortFindings(findings)).toEqual(sorted);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a verdict without its postponed gates is as far as the run got", () => {
  const row = (gate, result) => ({ gate, ...decideResult(result, []) });
  const [lint, tests, review] = [
    row("lint", { findings: [] }),
    row("tests", postponed()),
    row("review", postponed()),
  ];
  expect([[lint], [lint, review], [lint, tests]].map(hasPostponedTool)).toEqual([false, false, true]);
  expect(withoutPostponed({ gates: [lint, tests], ms: 1 })).toEqual({
    gates: [lint],
    status: "pass",
    passed: true,
    ms: 1,
  });
  const undecided = row("lint", { findings: [], faults: ["It crashed."] });
  expect(withoutPostponed({ gates: [undecided, review] })).toMatchObject({ status: "error", passed: false });
});
