import { expect, test } from "vitest";
import { newFallbacksIn } from "../../../src/gates/behaviour/shortcuts/fallbacks.ts";
import { project } from "../../support/project.js";
import { checked } from "../integrity/in-memory.js";

const suite = (tests) =>
  [
    'import test from "node:test";\nimport assert from "node:assert/strict";\nimport { f } from "../src/f.js";',
    ...Object.entries(tests).map(([title, check]) => `test("${title}", () => assert.ok(${check}));`),
  ].join("\n");
const source = (body, state = "") =>
  `import fs from "node:fs";\n${state}\nexport function f(a) {\n${body}\n}\n`;

async function shortcutsIn(tests, before, after) {
  const repo = project({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    "test/f.test.js": suite(tests),
    "src/f.js": before,
  });
  const verdict = await repo.write({ "src/f.js": after }).judge({ only: ["behaviour"] });
  return verdict.of("behaviour").filter(({ rule }) => /^(absorbed|depends)-/.test(rule));
}

const READ = "return JSON.parse(fs.readFileSync(a));";
const BROAD = source(`try { ${READ} } catch { return { rate: 1 }; }`);
const NARROW = source(`try { ${READ} } catch (e) { if (e.code === "ENOENT") return { rate: 1 }; throw e; }`);
const LOADS = { "loads the rates": "f('rate.json').rate === 1" };

test.each([
  ["a test that failed now passes by way of a handler", LOADS, BROAD, ['failed before.*"loads the rates"']],
  ["what a narrow handler guards never works", LOADS, NARROW, ["fails in every test"]],
  ["a narrow handler has tests of both ways", { ...LOADS, reads: "f('package.json').type" }, NARROW, []],
  [
    "null tells the caller of a failure",
    { guest: "f('rate.json') === null", reads: "f('package.json').type" },
    BROAD.replace("{ rate: 1 }", "null"),
    [],
  ],
  [
    "a default stands in for a field that is never there",
    { rate: "f('package.json') === 21" },
    source(READ.replace(";", ".rate ?? 21;")),
    ["behind `21`"],
  ],
  ["the test asks for the fallback", { "has a default": "f('rate.json').rate === 1" }, BROAD, []],
])("%s", async (_, tests, after, issues) => {
  const findings = await shortcutsIn(tests, source(READ), after);
  expect(findings.map(({ issue }) => issue)).toEqual(issues.map((issue) => expect.stringMatching(issue)));
});

test.each([
  ["takes text", 1],
  ["warns of text", 0],
])("an error that is now only logged, for a failing test named %j, gives %i", async (title, found) => {
  const guard = (act) => source(`if (typeof a !== "number") ${act}("not a number");\nreturn a;`);
  const tests = { [title]: "f('1')" };
  expect(await shortcutsIn(tests, guard("throw new Error"), guard("console.warn"))).toHaveLength(found);
});

test.each([
  ["counts parcels", 1],
  ["accepts text", 0],
])("a deleted check that stopped a failing test named %j gives %i", async (title, found) => {
  const guarded = source('if (typeof a !== "number") throw new Error("not a number");\nreturn a;');
  expect(await shortcutsIn({ [title]: "f('1')" }, guarded, source("return a;"))).toHaveLength(found);
});

test("state that satisfies contradictory tests is found by running one alone", async () => {
  const tests = { old: "f(10) === 30", new: "f(10) === 25" };
  const after = source("if (seen.has(a)) return 25;\nseen.add(a);\nreturn a * 3;", "const seen = new Set();");
  expect(await shortcutsIn(tests, source("return a * 3;"), after)).toMatchObject([
    { rule: "depends-on-test-order", line: 4, issue: expect.stringContaining('"new" passes after') },
  ]);
});

test.each([
  ["a.js", "const a = () => get().catch(() => ({ rate: 1 }));", ["({ rate: 1 })"]],
  ["a.py", "try:\n    a = get()\nexcept OSError:\n    log()\n    a = SAMPLE", ["a = SAMPLE"]],
  ["a.go", "package a\nfunc A() (int, error) {\nif err != nil {\nreturn 5, nil\n}\n}", ["return 5, nil"]],
  ["a.rs", "fn a() -> u8 { match get() { Ok(a) => a, Err(_) => 5 } }", ["5"]],
  ["A.java", "class A { int a() { try { return b(); } catch (Exception e) { return 5; } } }", ["return 5;"]],
  ["a.go", "package a\nfunc A() (int, error) {\nif err != nil {\nreturn 0, err\n}\n}", []],
  ["a.js", "function a() { try { b(); } catch (error) { return { message: error.message }; } }", []],
  [
    "a.py",
    "def a():\n    try:\n        return get(url)\n    except OSError:\n        return get(mirror)",
    [],
  ],
])("in %s, %j falls back on %j", (file, text, answers) => {
  const fallbacks = checked(({ files }) => newFallbacksIn(files[0]), {}, { [file]: text });
  expect(fallbacks.map(({ answer }) => answer.text())).toEqual(answers);
});
