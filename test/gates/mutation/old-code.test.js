import { expect, test } from "vitest";
import { describeResults } from "../../../src/gates/mutation/findings.ts";
import { MutantQueue } from "../../../src/gates/mutation/mutant-queue.ts";
import { targetsOf } from "../../../src/gates/mutation/targets.ts";

const FRAMES = {
  js: (code) => `function f(a, b) {\n  ${code}\n}\n`,
  ts: (code) => `function f(a, b) {\n  ${code}\n}\n`,
  py: (code) => `def f(a, b):\n    ${code}\n`,
  go: (code) => `package p; func f(a, b int) int {\n  ${code}\n}\n`,
  rs: (code) => `fn f(a: u32, b: u32) -> u32 {\n  ${code}\n}\n`,
  java: (code) => `class A { int f(int a, int b) {\n  ${code}\n} }\n`,
};

function mutantsOfEdit(language, old, fresh, intent = "") {
  const path = `a.${language}`;
  const [before, after] = [old, fresh]
    .map(FRAMES[language])
    .map((text) => ({ path, text, kind: "text", blob: text }));
  const [removed, added] = [old, fresh].map((code) => ({ start: 2, count: code.split("\n").length }));
  const files = [{ path, status: "modified", before, after, hunks: [{ removed, added }] }];
  return targetsOf({ files, intent }, { include: [], exclude: [] }).mutants;
}

const isOld = ({ operator }) => operator === "restore-old";

// biome-ignore format: a table
test.each([
  ["js", "return g(a);", "return h(g(a));", ["expression h(g(a)) → g(a)"]],
  ["js", "if (a) g();", "// Why.\n  if (a.b) g();", ["expression a.b → a"]],
  ["js", "a.push(b);", "a.unshift(b);", ["statement a.unshift(b); → a.push(b);"]],
  ["js", "const c = g(a);\n  return c.x;", "const c = g(b);\n  return c.y;", ["expression b → a", "expression c.y → c.x"]],
  ["py", "return a.strip()", "return a.strip(b)", ["expression a.strip(b) → a.strip()"]],
  ["go", "c := a / 2; return c", "c := (a + 1) / 2; return c", ["expression (a + 1) / 2 → a / 2"]],
  ["rs", "a.pow(2)", "a.pow(3)", ["expression 3 → 2"]],
  ["java", "return g(a);", "return g(a, b);", []],
  ["js", "return a > b;", "return a >= b;", []],
  ["js", "return g('x', a);", 'return g("x", a,);', []],
  ["js", "return a + (b * 2);", "return a + b * 2;", []],
  ["js", "return (a + b) * 2;", "return a + b * 2;", ["expression a + b * 2 → (a + b) * 2"]],
  ["ts", "return g(a as A);", "return g<B>(a!);", []],
  ["js", 'return "Not found.";', 'return "Not there.";', []],
  ["js", "console.log(a);", "console.log(b);", []],
  ["js", "const old = g();\n  return old.x;", "const now = g();\n  return now.x;", []],
])("%s: from %j to %j, the old code is tried as %j", (language, old, fresh, expected) => {
  const mutants = mutantsOfEdit(language, old, fresh, "Fix it").filter(isOld);
  expect(mutants.map(({ site, original, replacement }) => `${site} ${original} → ${replacement}`)).toEqual(expected);
});

test("old code that lives is reported only with a witness, or as the one edit of a fix", () => {
  const reported = (fresh, intent, evidence) => {
    const mutants = mutantsOfEdit("js", "g(a);\n  return g(b);", fresh, intent);
    const queue = new MutantQueue(mutants, false);
    for (const mutant of mutants) queue.record(mutant, { kind: isOld(mutant) ? "survived" : "killed" });
    const { findings, mutants: counts } = describeResults(
      queue,
      new Map(),
      new Map(mutants.map((one) => [one, evidence])),
    );
    expect(counts.survived).toBe(findings.length);
    return findings.map(({ suggestion }) => suggestion);
  };
  const [one, two] = ["g(a);\n  return g(b.c);", "g(a.c);\n  return g(b.c);"];
  const warning = ["No test tells the new code from the old, `b`."];

  expect(reported(one, "")).toEqual([]);
  expect(reported(one, "Fix the failing tests")).toEqual([]);
  expect(reported(one, "", { witness: {} })).toEqual(warning);
  expect(reported(one, "fix: read the nested field")).toEqual(warning);
  expect(reported(one, "fix: read the nested field", { severity: "P3" })).toEqual([]);
  expect(reported(two, "fix: read the nested field")).toEqual([]);
});
