import { describe, expect, test } from "vitest";
import { applyMutant } from "../../../src/core/mutation/mutant.ts";
import { mutantsIn } from "./support.js";

const FRAMES = {
  js: (code) => `function f(a, b) {\n${code}\n}\n`,
  ts: (code) => `function f(a, b) {\n${code}\n}\n`,
  py: (code) => `def f(a, b):\n    ${code}\n`,
  go: (code) => `package p\nfunc f(a, b int, s string) (int, error) {\n${code}\n}\n`,
  rs: (code) => `fn f(a: u32, b: u32, s: String) -> u32 {\n${code}\n}\n`,
  java: (code) => `class A { int f(int a, int b, String s) {\n${code}\n} }\n`,
  kt: (code) => `fun f(a: Int, b: Int, s: String?): Int {\n${code}\n}\n`,
  swift: (code) => `func f(a: Int, b: Int) -> Int {\n${code}\n}\n`,
  c: (code) => `int f(char *a, char *b) {\n${code}\n}\n`,
  rb: (code) => `def f(a, b)\n${code}\nend\n`,
  sh: (code) => `${code}\n`,
};

/** Without the frame's own mutant, its emptied body. */
const within = (language, code) =>
  mutantsIn(`a.${language}`, FRAMES[language](code)).filter(
    ({ line, operator }) => line > 1 || operator !== "empty-block",
  );
const breaks = (mutants) => mutants.map(({ original, replacement }) => `${original} → ${replacement}`);

test.each([
  ["js", "if (a >= 50) return;", ["a >= 50 → a > 50", "a >= 50 → false", "a >= 50 → true"]],
  [
    "js",
    "if (a && (b || c)) {}",
    ["a && (b || c) → false", "a → true", "b || c → true", "b → false", "c → false"],
  ],
  ["js", "while (a) {}", ["a → !(a)"]],
  ["js", "const c = a ?? 5;", ["a ?? 5 → a"]],
  ["js", 'const c = a ?? "";', ['a ?? "" → a', '"" → "~~"']],
  ["js", "const c = a === b;", ["a === b → false", "a === b → true"]],
  ["js", "const c = a & b & 4;", ["a & b & 4 → a & b | 4", "a & b → (a | b)"]],
  ["js", "send(a, b);", ["send(a, b); → {}", "send(a, b) → send(b, a)"]],
  ["js", "const c = a?.b.c();", ["a?.b.c() → a.b.c()"]],
  ["js", 'const c = a.split(",").slice(1);', ['a.split(",").slice(1) → a.split(",")', '"," → "~~"', "1 → 2"]],
  [
    "js",
    "const c = /^\\d+-[ab]$/;",
    ["/\\d+-[ab]$/", "/^\\d+-[ab]/", "/^\\d-[ab]$/", "/^\\d+-[^ab]$/"].map((to) => `/^\\d+-[ab]$/ → ${to}`),
  ],
  ["js", 'const c = `${a ?? b}/` + "?";', ["a ?? b → a", '`${a ?? b}/` → ""', '"?" → ""']],
  ["js", "const c = { a: [b], d: [] };", ['[] → ["~~"]', "{ a: [b], d: [] } → {}", "[b] → []"]],
  ["js", "const c = a && a.b;", ["a → true", "a && a.b → a || a.b"]],
  ["js", "const c = -a, d = b++, e = a ?? false;", ["-a → a", "b++ → b--", "false → true"]],
  ["js", "switch (a) { case 1: case 2: return; case 3: default: break; }", ["1 → NaN", "2 → NaN"]],
  ["js", "try {} catch {\nthrow b;\n}", ["{\nthrow b;\n} → {}", "throw b; → {}"]],
  ["js", 'return "free";', ['"free" → ""']],
  ["js", 'const c = a.get("key", "utf8");', ['"key" → ""']],
  ["py", "a.open = True", ["a.open = True → pass", "True → False"]],
  ["py", "a.x = g(a, key=b)", ["a.x = g(a, key=b) → pass", "g(a, key=b) → g(a)"]],
  [
    "py",
    "a.x = g(key=b, n=0, timeout=b)",
    ["a.x = g(key=b, n=0, timeout=b) → pass", "g(key=b, n=0, timeout=b) → g(n=0, timeout=b)"],
  ],
  ["py", "c = a.strip(); return c", ["a.strip() → None", "a.strip() → a", "c → None"]],
  ["py", "return any(a)", ["any(a) → all(a)", "any(a) → None"]],
  ["go", "x := g(); if x { }", ["x → (false && x)", "x → (true || x)"]],
  ["go", "err := g(); use := err; return 0, err", ["err → nil"]],
  ["rs", "g(a, s)", ["g(a, s) → 0"]],
  ["kt", "val c = a == b", ["a == b → a != b"]],
  ["swift", "let c = a >= b", ["a >= b → a > b"]],
  ["rb", "a.total", ["a.total → nil"]],
  ["sh", '[ "$a" -ge 5 ]', ['"$a" -ge 5 → "$a" -gt 5']],
])("%s: %s has its breaks, the most telling first", (language, code, expected) => {
  expect(breaks(within(language, code))).toEqual(expected);
});

describe.each([
  [
    "nobody would test",
    [
      ["js", "console.log(a + 1, b > 2);"],
      ["js", "if (a > 1) this.logger.warn(b);"],
      ["js", "throw new Error(`unreachable: ${a + 1}`);"],
      ["js", 'const c = `Found ${a} item${b ? "s" : ""}`, d = { message: "gone" };'],
      ["js", 'try {} finally {\nconsole.log("done");\n}'],
      ["js", 'return "Not a valid order.";'],
      ["js", 'const version = "1.2.3", timeout = 5000;'],
      ["js", "assert(a > 0);"],
      ["ts", "type Open = true | 1; let c: Array<false>;"],
      ["py", "assert a > 0"],
      ["py", "c = repr(a); raise ValueError(c)"],
      ["py", "c: int | None"],
      ["py", 'if __name__ == "__main__": a.run()'],
      ["go", 'log.Printf("%d", a+1)'],
      ["rs", 'println!("{}", a + 1);'],
      ["c", "free(a);"],
    ],
  ],
  [
    "would change nothing",
    [
      ["js", "const c = a * 1, d = b + 0;"],
      ["js", "const c = isEqual(a, b);"],
      ["js", "const c = a ?? undefined;"],
      ["js", "const c = /a+|b+/;"],
      ["js", "class A { constructor() { super(); this.last = null; } }"],
    ],
  ],
  [
    "would not compile",
    [
      ["go", "t := s + s"],
      ["go", "c := g(a, s)"],
      ["go", "c := g(); return c, nil"],
      ["go", "return strconv.IntSize, nil"],
      ["rs", "let c; c = a;"],
      ["rs", "if let Some(c) = g() {};"],
      ["rs", "let c = { g() };"],
      ["java", "int c; c = a;"],
      ["java", "if (s instanceof String t) {}"],
      ["kt", "if (s != null) {}"],
      ["kt", "val c = xs.map { g(it) }"],
      ["swift", "if let c = g() {}"],
      ["c", "long c = a - b;"],
    ],
  ],
])("what %s is left alone", (_, cases) => {
  test.each(cases)("%s: %s", (language, code) => {
    expect(breaks(within(language, code))).toEqual([]);
  });
});

test.each([
  ["js", "return a > b ? a : b;", 0],
  ["js", "return a < 0 ? -a : a;", 0],
  ["js", "return a < lo ? lo : a > hi ? hi : a;", 0],
  ["js", "if (a > b) { a = b; }", 0],
  ["js", "if (a < 0) return 0;\nif (a > b) return b;\nreturn a;", 0],
  ["js", "if (a === b) return 0;\nreturn a < b ? -1 : 1;", 0],
  ["py", "return a if a > b else b", 0],
  ["go", "if a > b { return a, nil }\nreturn b, nil", 0],
  ["go", "if a > b { b = a }", 0],
  ["rs", "if a > b { a } else { b }", 0],
  ["kt", "return if (a > b) a else b", 0],
  ["rb", "a = b if a > b\nnil", 0],
  ["js", "return a > b ? a : 0;", 1],
  ["js", "if (a > b) return b;\nreturn 0;", 1],
  ["js", "if (a > b) { b = a; best = i; }", 1],
])("%s: in %j, %i boundaries matter", (language, code, count) => {
  expect(within(language, code).filter(({ operator }) => operator === "shift-boundary")).toHaveLength(count);
});

test("a check that only saves an assignment is not forced to pass", () => {
  expect(breaks(within("js", "if (a.x !== b) a.x = b;"))).toEqual(["a.x !== b → false", "a.x = b; → {}"]);
});

test("Rust's tests and their helpers are left alone", () => {
  const text = `fn f(a: u8) -> u8 { a + 1 }
#[test]
fn adds() { g(1 + 2); }
#[cfg(test)]
mod tests { fn helper(a: u8) -> u8 { a * 2 } }
`;
  expect(breaks(mutantsIn("src/lib.rs", text))).toEqual(["a + 1 → a - 1"]);
});

test("only the given lines are mutated, and a site that starts above is reported on the line that differs", () => {
  const text = "const c = a\n  + b;\nconst d = a * b;\n";
  expect(mutantsIn("a.js", text, [2])).toMatchObject([{ line: 2, replacement: "a\n  - b" }]);
});

test("offsets hold after a byte-order mark, wide characters and CRLF", () => {
  const text = '\uFEFFconst s = "é😀";\r\nconst c = a * b;\r\n';
  const [mutant] = mutantsIn("a.js", text);
  expect([mutant.line, applyMutant(text, mutant)]).toEqual([2, text.replace("*", "/")]);
});

test("a mutant names its site and the missing test", () => {
  expect(within("py", "if a >= 50: a.ship()")).toMatchObject([
    { site: "expression", missingTest: "No test checks the boundary, where `a` is exactly `50`." },
    { missingTest: "No test checks a case where it matters that `a >= 50` is true." },
    { missingTest: "No test checks a case where it matters that `a >= 50` is false." },
    { site: "statement", missingTest: "No test checks the effect of `a.ship()`." },
  ]);
});
