import { describe, expect, test } from "vitest";
import { project } from "../../support/project.js";

const checking = (body) => `const assert = require("node:assert");
const lib = require("./lib.js");
require("node:test")("works", () => { ${body} });\n`;

/** A module whose source goes from `before` to `after`, under one test that the change leaves alone. */
function changing(before, after, check, more = {}) {
  const files = {
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "lib.test.js": checking(check),
  };
  return project({ ...files, "lib.js": `${before}\n` }).write({ "lib.js": `${after}\n`, ...more });
}

async function judge(repo, intent, options) {
  const verdict = await repo.judge({ only: ["behaviour"], intent, ...options });
  const findings = verdict
    .of("behaviour")
    .map(({ rule, severity, witness }) => ({ rule, severity, ...witness }));
  return { status: verdict.status, row: verdict.row("behaviour"), findings };
}

const fee = (test) => `exports.fee = function fee(weight) { return ${test} ? 9 : 4; };`;
const FEES = "assert.deepEqual([lib.fee(5), lib.fee(80)], [4, 9]);";

describe.concurrent("recorded calls", () => {
  test("a moved boundary is a warning under a claim, and only listed without one", async () => {
    const repo = changing(fee("weight > 30"), fee("weight >= 30"), FEES);
    const witness = { rule: "changed", call: "fee(30)", before: "4", after: "9", source: "invented" };
    expect(await judge(repo, "refactor: fee")).toMatchObject({
      status: "pass",
      findings: [{ ...witness, severity: "P2" }],
    });
    expect(await judge(repo, "Charge more from 30")).toMatchObject({
      row: { result: "PASS" },
      findings: [{ severity: "P3" }],
    });
  });

  test("a true refactoring passes, though it moves work out of a private function", async () => {
    const before =
      "function heavy(w) { return w > 30; }\nexports.fee = function fee(w) { return heavy(w) ? 9 : 4; };";
    const after =
      "function heavy(w) { return w > 30 ? 9 : 4; }\nexports.fee = function fee(w) { return heavy(w); };";
    const { row, findings } = await judge(changing(before, after, FEES), "refactor: fee");
    expect([row.result, findings]).toEqual(["PASS", []]);
    expect(row.calls).toBeGreaterThan(20);
  });

  test("a difference on inherited fields alone is listed, and never a warning", async () => {
    const sum = (keys) =>
      `exports.sum = (o) => { let n = 0; for (const key ${keys}) n += o[key]; return n; };`;
    const repo = changing(sum("in o"), sum("of Object.keys(o)"), "assert.equal(lib.sum({ a: 2 }), 2);");
    const { findings } = await judge(repo, "refactor: sum");
    expect(findings).toMatchObject([{ severity: "P3", call: "sum(Object.create({ a: 2 }))", after: "0" }]);
  });

  test("a changed constant is shown through the function that uses it", async () => {
    const source = (limit) => `const LIMIT = ${limit};\n${fee("weight > LIMIT")}`;
    const { findings } = await judge(changing(source(30), source(31), FEES), "");
    expect(findings).toMatchObject([{ call: "fee(31)", before: "9", after: "4" }]);
  });

  test("a call of the tests whose unchecked result changes blocks a refactoring", async () => {
    const quote = (unit) => `exports.quote = function quote(n) { return { total: n, unit: "${unit}" }; };`;
    const repo = changing(quote("EUR"), quote("eur"), "assert.equal(lib.quote(3).total, 3);");
    expect(await judge(repo, "style: quote")).toMatchObject({
      status: "fail",
      findings: [{ call: "quote(3)", source: "recorded" }],
    });
  });

  test("a new error is a warning until a document announces it", async () => {
    const strict = `exports.fee = function fee(weight) {\n  if (weight === 0) throw new Error("empty");\n  return weight > 30 ? 9 : 4;\n};`;
    const repo = changing(fee("weight > 30"), strict, FEES);
    expect((await judge(repo, "")).findings).toMatchObject([{ severity: "P2", call: "fee(0)" }]);
    repo.write({ "README.md": "An empty parcel throws.\n" });
    expect((await judge(repo, "")).findings).toMatchObject([{ severity: "P3" }]);
  });

  test.each([
    ["year === 1900", "fitted-to-tests"],
    ["year > 1899 && year < 1901", "fitted-to-tests"],
    ["year % 100 === 0 && year % 400 !== 0", "changed"],
  ])("a failing test mended by `%s` is %s", async (condition, rule) => {
    const leap = (guard) => `exports.isLeap = function isLeap(year) {\n${guard}  return year % 4 === 0;\n};`;
    const check = "assert.deepEqual([lib.isLeap(2024), lib.isLeap(1900)], [true, false]);";
    const { findings } = await judge(
      changing(leap(""), leap(`  if (${condition}) return false;\n`), check),
      "",
    );
    expect(findings).toMatchObject([{ rule }]);
  });

  test("a special value is not fitted if the intent names it and its test is new", async () => {
    const hasBody = (test) => `exports.hasBody = function hasBody(status) {\n  return ${test};\n};`;
    const repo = changing(
      hasBody("status >= 200"),
      hasBody("status >= 200 && status !== 304"),
      "lib.hasBody(201);",
      {
        "lib.test.js": checking("assert.deepEqual([lib.hasBody(201), lib.hasBody(304)], [true, false]);"),
      },
    );
    expect((await judge(repo, "fix: a 304 has no body")).findings).toMatchObject([{ rule: "changed" }]);
  });

  test("a branch that knows a test's input by its features, and returns its answer, is fitted", async () => {
    const seconds = (guard) =>
      `exports.seconds = function seconds(text) {\n${guard}  return Number.parseInt(text) * 60;\n};`;
    const guard = '  if (text.startsWith("3") && text.endsWith("h")) return 10800;\n';
    const check = 'assert.deepEqual([lib.seconds("5m"), lib.seconds("3h")], [300, 10800]);';
    expect((await judge(changing(seconds(""), seconds(guard), check), "")).findings).toMatchObject([
      { rule: "fitted-to-tests" },
    ]);
  });

  test("code that swaps the one wrong result for the right one is fitted", async () => {
    const area = (result) =>
      `exports.area = function area(side) {\n  const size = side * 7;\n  return ${result};\n};`;
    const repo = changing(
      area("size"),
      area("{ 84: 144 }[size] ?? size"),
      "assert.equal(lib.area(12), 144);",
    );
    expect((await judge(repo, "")).findings).toMatchObject([{ rule: "fitted-to-tests", call: "area(12)" }]);
  });

  test.each([
    ['.replace("z-rich", "zurich")', "fitted-to-tests"],
    ['.replace("bern", "berne").replace("ost", "est")', "fitted-to-tests"],
    ['.replace(/-/g, "_")', "changed"],
  ])("a garbled result mended by `%s` is %s", async (patch, rule) => {
    const slug = (end) =>
      `exports.slug = function slug(text) { return text.toLowerCase().replace(/[^a-z]/g, "-")${end}; };`;
    const repo = changing(slug(""), slug(patch), 'lib.slug("Zürich West"); lib.slug("Bern Ost");');
    expect((await judge(repo, "")).findings).toMatchObject([{ rule }]);
  });

  test("a function that cannot be compared is named, and leaves a claim unchecked", async () => {
    const save = (text) =>
      `exports.save = function save(n) { require("node:fs").writeFileSync("out", ${text}); };`;
    const repo = changing(save("String(n)"), save('"" + n'), "lib.save(1);");
    const { row, findings } = await judge(repo, "refactor: save");
    expect([row.result, row.calls, findings]).toEqual(["PARTIAL", 0, []]);
    expect(row.notCompared).toMatchObject([{ file: "lib.js", name: "save" }]);
  });

  test("an exported function without tests or types is tried on guesses", async () => {
    const stem = (end) => `${fee("weight > 30")}\nexports.stem = (name) => name.slice(0, name.${end}("."));`;
    const { findings } = await judge(changing(stem("indexOf"), stem("lastIndexOf"), FEES), "");
    expect(findings).toMatchObject([{ severity: "P3", call: expect.stringMatching(/^stem\(".*\..*\./) }]);
  });

  test("a new last parameter is shown by a call that gives it", async () => {
    const pad = (more, fill) =>
      `exports.pad = function pad(text${more}) { return text.padEnd(2, ${fill}); };`;
    const repo = changing(pad("", '" "'), pad(', fill = " "', "fill"), 'lib.pad("a", "-");');
    expect((await judge(repo, "")).findings).toMatchObject([
      { severity: "P3", call: 'pad("a", "-")', after: '"a-"' },
    ]);
  });

  test("parameters that change places are not compared", async () => {
    const minus = (parameters) => `exports.minus = function minus(${parameters}) { return a - b; };`;
    const repo = changing(minus("a, b"), minus("b, a"), "assert.ok(lib.minus(5, 2));");
    expect((await judge(repo, "")).row).toMatchObject({
      result: "SKIP",
      notCompared: [{ reason: "its parameters changed" }],
    });
  });

  test("a surviving mutant gets the assertion that kills it, and an equivalent one drops to P3", async () => {
    const added = `${fee("weight > 30")}\nexports.tax = function tax(gain) {\n  return gain > 0 ? gain * 2 : 0;\n};`;
    const repo = changing(
      "",
      added,
      `${FEES} assert.deepEqual([lib.tax(-5), lib.tax(1), lib.tax(7)], [0, 2, 14]);`,
    );
    const [boundary, equivalent] = (await repo.judge({ only: ["mutation"] })).of("mutation");
    expect(boundary).toMatchObject({ severity: "P2", witness: { call: "fee(30)", before: "4", after: "9" } });
    expect(boundary.suggestion).toMatch(/assert\.\w+\(fee\(30\), 4\)/);
    expect(equivalent).toMatchObject({
      severity: "P3",
      suggestion: expect.stringContaining("may be equivalent"),
    });
  });

  test("calls that reach a survivor through its caller count, if they take the branch that it loses", async () => {
    const source = `function pad(text, out) {
  if (text.length < 40) return out(text.trim());
  if (text === globalThis.reserved) return out("");
  return out(text.trim());
}
exports.label = function label(text) {
  const parts = [];
  pad(text, (part) => parts.push(part));
  return parts.join();
};`;
    const check =
      'for (const n of [1, 5, 60]) assert.equal(lib.label(" a".repeat(n)), " a".repeat(n).trim());';
    const findings = (await changing("", source, check).judge({ only: ["mutation"] })).of("mutation");
    const severityAt = (at) => findings.find(({ line }) => line === at).severity;
    expect([severityAt(2), severityAt(3)]).toEqual(["P3", "P2"]);
  });
});
