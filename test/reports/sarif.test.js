import { createRequire } from "node:module";
import Ajv from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { renderSarif } from "../../src/reports/sarif.ts";
import { awkwardText, finding, many, row, SEEDED, saturated, verdict } from "./samples.js";

const require = createRequire(import.meta.url);
// The SARIF committee's schema for 2.1.0 (rtm.5), as Microsoft ships it.
const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const ajv = new Ajv({ schemaId: "auto", format: "full", validateSchema: false });
const validate = ajv.compile(schema);

/** The run of a log, which must be valid. */
function runOf(fields) {
  const log = JSON.parse(renderSarif(verdict(fields), "1.2.3"));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const told = ({ invocations }) =>
  invocations[0].toolExecutionNotifications.map(({ level, message }) => `${level}: ${message.text}`);

test("the schema refuses what is not SARIF", () => {
  const log = JSON.parse(renderSarif(verdict({ findings: [finding()] }), "1.2.3"));
  log.runs[0].results[0].locations[0].physicalLocation.region.startLine = 0;
  expect(validate(log)).toBe(false);
});

test("a result has its rule, place, remedy and fingerprint", () => {
  const run = runOf({ findings: [finding({ file: "a b/c:d#é%.js" }), finding({ id: "2", line: 0 })] });
  expect(run.tool.driver).toMatchObject({
    version: "1.2.3",
    rules: [{ id: "eslint/no-undef", help: { text: expect.stringContaining("linters") } }],
  });
  expect(run.results).toMatchObject([
    {
      ruleId: "eslint/no-undef",
      message: { text: "'totl' is not defined.\n\nDefine it, or correct the name." },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: "a%20b/c%3Ad%23%C3%A9%25.js" },
            region: { startLine: 10 },
          },
        },
      ],
      partialFingerprints: { "proofmarkFinding/v1": "3f9a1c20" },
    },
    { locations: [{ physicalLocation: { region: { startLine: 1 } } }], properties: { wholeFile: true } },
  ]);
});

test.each([
  [{ severity: "P2" }, "error", undefined],
  [{ blocking: false }, "warning", undefined],
  [{ blocking: false, severity: "P3" }, "note", undefined],
  [{ gate: "secrets", severity: "P0" }, "error", "9.5"],
  [{ gate: "review", dimension: "security" }, "error", "8.0"],
  [{ gate: "review", dimension: "security", blocking: false }, "warning", "5.5"],
])("only what blocks would fail GitHub's check: %j", (fields, level, score) => {
  const { results, tool } = runOf({ findings: [finding(fields)] });
  expect([results[0].level, tool.driver.rules[0].properties["security-severity"]]).toEqual([level, score]);
});

test("a waived finding opens no alert, and is kept with its justification", () => {
  const run = runOf({
    waived: [finding({ waiver: "w", blocking: false })],
    waivers: [{ id: "w", reason: "INTENTIONAL", why: "A global." }],
  });
  expect(run.results).toEqual([]);
  expect(run.properties.waived).toMatchObject([
    { suppressions: [{ justification: "INTENTIONAL: A global." }] },
  ]);
});

test.each([
  ["error", row("tests", "ERROR", { reason: "x", faults: ["It hung."] }), false, "error: tests: It hung."],
  ["fail", row("lint", "FAIL", { faults: ["tsc crashed."] }), false, "error: lint: tsc crashed."],
  ["waiting", row("review", "WAITING", { reason: "2 tasks" }), false, "error: review: 2 tasks"],
  ["halted", row("lint", "FAIL"), false, 'error: The run\'s status is "halted".'],
  ["pass", row("lint", "PARTIAL", { gaps: ["No ruff."] }), true, "warning: lint: No ruff."],
  ["pass", row("review", "SKIP", { reason: "no model" }), true, "note: Skipped review: no model"],
])("what went unchecked is told: %s %j", (status, gate, isSuccessful, notification) => {
  const run = runOf({ status, gates: [gate] });
  expect([run.invocations[0].executionSuccessful, told(run)]).toEqual([isSuccessful, [notification]]);
});

test("past the results that GitHub keeps, what blocks stays and the cut is told", () => {
  const findings = [...many(5001, { blocking: false }), finding({ severity: "P2" })];
  const [run] = JSON.parse(renderSarif(verdict({ findings }), "1.2.3")).runs;
  expect([run.results.length, run.results[0].level]).toEqual([5000, "error"]);
  expect(told(run)).toEqual([expect.stringContaining("warning: Left out 2 findings")]);
});

test("long texts keep to GitHub's limits, and the file to its size", () => {
  const findings = many(900, { rule: "{".repeat(2000), detail: "語".repeat(5000) });
  const log = JSON.parse(renderSarif(verdict({ findings }), "1.2.3"));
  const [{ name, shortDescription }] = log.runs[0].tool.driver.rules;
  expect([name.length <= 255, shortDescription.text.length <= 1024]).toEqual([true, true]);
  expect(Buffer.byteLength(JSON.stringify(log))).toBeLessThan(10_000_000);
  expect(told(log.runs[0])).toEqual([expect.stringContaining("Left out")]);
});

test("no text becomes a placeholder, a link or another place", () => {
  const property = fc.property(awkwardText, (text) => {
    const run = runOf(saturated(text));
    JSON.stringify(run, (key, value) => {
      if (key === "text") expect(value.replace(/\{\{|\}\}/g, "x")).not.toMatch(/[{}]|\]\(|[^\P{Cc}\n]/u);
      if (typeof value === "string") expect(value.isWellFormed()).toBe(true);
      return value;
    });
    const { uri } = run.results[0].locations[0].physicalLocation.artifactLocation;
    expect([decodeURIComponent(uri), /[:?#]/.test(uri)]).toEqual([text.toWellFormed(), false]);
  });
  fc.assert(property, SEEDED);
});
