import { describe, expect, test } from "vitest";
import { deletionIn, whyNotPassing } from "../../../src/gates/mutation/deleted-tests/deletion.ts";
import { sampleByCoverage, sampleByNames } from "../../../src/gates/mutation/deleted-tests/sample.ts";
import { mutantsOf } from "../../../src/languages/mutants/index.ts";
import { parseText } from "../../../src/languages/parse.ts";
import { project, tempDir } from "../../support/project.js";

const FEE = "exports.fee = function fee(total) {\n  return total >= 50 ? 0 : 5;\n};\n";
const CASES = { small: [10, 5], large: [100, 0], edge: [50, 0], tiny: [3, 5] };
const HEADER = `const test = require("node:test");
const assert = require("node:assert");
const { fee } = require("./fee.js");
`;

const testsOf = (...names) =>
  HEADER +
  names
    .map(
      (name) => `test("${name}", () => {\n  assert.equal(fee(${CASES[name][0]}), ${CASES[name][1]});\n});\n`,
    )
    .join("");

describe("a run", () => {
  const shop = () =>
    project({
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      "fee.js": FEE,
      "fee.test.js": testsOf("small", "large", "edge"),
      "tiny.test.js": testsOf("tiny"),
    });
  const skip = ["lint", "behaviour", "redgreen"];

  test("lifts the scan's block from a deleted test that other files make needless", async () => {
    const made = shop().write({ "tiny.test.js": null, "fee.js": FEE.replaceAll("total", "sum") });
    expect((await made.judge({ job: "scan" })).blocking).toMatchObject([{ rule: "test-deleted" }]);
    const verdict = await made.judge({ skip });
    expect(verdict).toMatchObject({ status: "pass", findings: [] });
    expect(verdict.row("tests").result).toBe("PASS");
    expect(verdict.row("mutation").summary).toContain("the tests deleted from tiny.test.js are no loss");
  });

  test("shows the mutant that only a supposed duplicate killed", async () => {
    const made = shop().write({ "fee.test.js": testsOf("small", "large") });
    const { findings } = await made.judge({
      only: ["integrity", "mutation"],
      intent: "Remove duplicate tests",
    });
    expect(findings).toMatchObject([{ rule: "test-deleted", severity: "P2", blocking: false }]);
    expect(findings[0].issue).toContain("fail when `total >= 50` becomes `total > 50` at fee.js:2");
  });

  test("leaves the scan's finding on a deleted test that fails on the new source", async () => {
    const made = shop().write({ "fee.test.js": testsOf("small", "large"), "fee.js": FEE.replace(">=", ">") });
    const [guess] = (await made.judge({ job: "scan" })).findings;
    const { findings } = await made.judge({ only: ["integrity", "mutation"] });
    const detail = expect.stringContaining('"edge" fails on the new source');
    expect(findings.filter(({ gate }) => gate === "integrity")).toEqual([{ ...guess, detail }]);
  });

  test("leaves the finding on a deleted test that cannot run confined", async () => {
    const write = `require("node:fs").writeFileSync(${JSON.stringify(`${tempDir()}/note`)}, "");`;
    const made = project({
      "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
      "fee.js": FEE,
      "fee.test.js": testsOf("small", "large", "edge").replace("assert.equal(fee(50)", `${write} $&`),
    }).write({ "fee.test.js": testsOf("small", "large") });
    const { findings } = await made.judge({ only: ["integrity", "mutation"] });
    expect(findings).toMatchObject([
      { rule: "test-deleted", detail: expect.stringContaining("could not be decided") },
    ]);
  });
});

describe("the sample", () => {
  const version = (text) => ({ path: "fee.test.js", blob: "", kind: "text", text });
  const deletionOf = (before, after) =>
    deletionIn({ path: "fee.test.js", before: version(before), after: version(after) });
  const deletion = deletionOf(testsOf("small", "edge"), testsOf("small"));

  function candidatesIn(text) {
    const parsed = parseText("fee.js", text);
    const lines = new Set(text.split("\n").map((_, index) => index + 1));
    const mutants = mutantsOf(parsed, "fee.js", lines).map((mutant, index) => ({ ...mutant, id: index + 1 }));
    return { mutants, sources: new Map([["fee.js", parsed]]) };
  }
  const steps = Array.from({ length: 40 }, (_, index) => `  step${index}(total);\n`).join("");
  const large = candidatesIn(`function fee(total) {\n${steps}}\n`);
  const reaching = (name, mutants, times = 1) => ({
    file: "fee.test.js",
    name,
    hits: Object.fromEntries(mutants.map(({ id }) => [id, times])),
  });
  const [last, rest] = [large.mutants.at(-1), large.mutants.slice(0, -1)];

  test("starts with the code that the fewest remaining tests reach", () => {
    const after = [reaching("small", large.mutants), reaching("other", rest)];
    const { mutants, doubt } = sampleByCoverage(
      deletion,
      { before: [...after, reaching("edge", large.mutants)], after },
      large,
    );
    expect([mutants[0], mutants.length, doubt]).toEqual([last, 24, undefined]);
  });

  test("cannot clear a test that alone ran some code, or that ran none", () => {
    const after = [reaching("small", rest)];
    const doubtWith = (mutants) =>
      sampleByCoverage(deletion, { before: [...after, reaching("edge", mutants)], after }, large).doubt;
    expect(doubtWith(large.mutants)).toBe(`no test runs the code at fee.js:${last.line} now`);
    expect(doubtWith([])).toContain("not seen to run any code");
  });

  test("cannot clear a large file's test whose hits a new test may hide", () => {
    const replaced = deletionOf(testsOf("small", "edge"), testsOf("small", "large"));
    const same = [reaching(undefined, large.mutants, 2)];
    expect(sampleByCoverage(replaced, { before: same, after: same }, large).doubt).toContain("too few");
  });

  test("without coverage, follows names to functions and constants, and must be whole", () => {
    const source =
      "const CODE = /^a$/;\nconst fee = (x) => check(x);\nconst check = (x) => CODE.test(x) && x;\nconst other = (x) => x + 1;\n";
    const { mutants, doubt } = sampleByNames(deletion, candidatesIn(source));
    const lines = mutants.map(({ line }) => line);
    expect([lines.includes(1), lines.includes(3), lines.includes(4), doubt]).toEqual([
      true,
      true,
      false,
      undefined,
    ]);
    expect(sampleByNames(deletion, large).doubt).toContain("too few");
  });

  test("is not taken unless each deleted test is seen to pass", () => {
    const runWith = (status) => ({
      end: "exited",
      tests: [
        { name: "small", status: "passed" },
        { name: "edge", status },
      ],
    });
    expect(whyNotPassing(deletion, runWith("skipped"))).toBe('"edge" does not run here');
    expect(whyNotPassing(deletion, runWith("passed"))).toBeUndefined();
    expect(whyNotPassing(deletion, { end: "exited", tests: [], byExitCode: true })).toContain("does not say");
    const none = deletionOf(testsOf("small"), testsOf("small"));
    expect(whyNotPassing(none, runWith("passed"))).toContain("could not be told");
  });
});
