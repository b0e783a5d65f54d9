import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { languageOf } from "../../src/languages/index.ts";
import { withCanaryAt } from "../../src/testing/canary.ts";
import { testWith } from "../support/tools.js";

/** The edited text, with "@" for the canary. */
const placed = (file, text, line) =>
  withCanaryAt(file, text, line)?.replace(languageOf(file, text).canary.statement, "@");

test.each([
  ["a.js", "function f() {\n  return g(\n    1);\n}", 3, "function f() {\n  @ return g(\n    1);\n}"],
  ["a.js", "if (a)\n  b();\nelse c();", 2, "if (a)\n  { @ b(); }\nelse c();"],
  ["a.js", "if (a) {\n} else if (b) {\n}", 2, "if (a) {\n} else { @ if (b) {\n} }"],
  ["a.ts", "switch (a) {\n  case 1:\n    b();\n}", 3, "switch (a) {\n  case 1:\n    @ b();\n}"],
  ["a.ts", "switch (a) {\n  case 1:\n    b();\n}", 2, "@ switch (a) {\n  case 1:\n    b();\n}"],
  ["a.js", 'a("é😀");\r\nb();\r\n', 2, 'a("é😀");\r\n@ b();\r\n'],
  ["a.py", "def f():\n\treturn 1\n", 2, "def f():\n\t@ return 1\n"],
  ["a.py", "def f():\n  if a: b\n  elif c: d\n", 3, "def f():\n  @\n  if a: b\n  elif c: d\n"],
  [
    "a.go",
    "func f() {\n\tswitch {\n\tcase a:\n\t\tb()\n\t}\n}",
    4,
    "func f() {\n\tswitch {\n\tcase a:\n\t\t@ b()\n\t}\n}",
  ],
  ["a.rs", "fn f() {\n  #[cfg(x)]\n  g();\n}", 3, "fn f() {\n  #[cfg(x)] @ #[cfg(x)]\n  g();\n}"],
  ["a.c", "void f() {\n#ifdef X\n  g();\n#endif\n}", 3, "void f() {\n#ifdef X\n  @ g();\n#endif\n}"],
  ["a.kt", "fun f() {\n  g()\n}\n", 2, "fun f() {\n  @ g()\n}\n"],
  ["a.swift", "func f() {\n  g()\n}\n", 2, "func f() {\n  @ g()\n}\n"],
  ["a.rb", "def f\n  a\nrescue\n  b\nend\n", 4, "def f\n  a\nrescue\n  @ b\nend\n"],
  ["a.sh", "case $a in\n  b)\n    c ;;\nesac\n", 2, "@ case $a in\n  b)\n    c ;;\nesac\n"],
])("a canary in %s goes before the statement of %j that holds line %i", (file, text, line, expected) => {
  expect(placed(file, text, line)).toBe(expected);
});

test.each([
  ["a.go", "package a\nvar b = 1\n", 2],
  ["a.rs", "struct A {\n  b: u8,\n}\n", 2],
  ["A.java", "class A { A() {\n  super();\n} }", 2],
  ["a.js", "a();\n\n// Comment.\n", 3],
  ["a.js", "a();\n", 9],
  ["a.md", "a();\n", 1],
])("%s has no place for a canary in %j at line %i", (file, text, line) => {
  expect(withCanaryAt(file, text, line)).toBeUndefined();
});

/** In each program, line 2 is never reached and line 4 is. */
const PROGRAMS = [
  ["node", "a.js", "function f(a) { if (a) {\nreturn 1;\n}\nreturn 2;\n}\nf(false);", "node a.js"],
  ["python3", "a.py", "if False:\n  print(1)\nelse:\n  for a in []: pass\n", "python3 a.py"],
  ["ruby", "a.rb", "if ARGV[0]\nputs 1\nend\nputs 2\n", "ruby a.rb"],
  ["php", "a.php", "<?php namespace A; if ($argc > 1) {\necho 1;\n}\necho 2;\n", "php a.php"],
  ["bash", "a.sh", "if false; then\necho 1\nfi\necho 2\n", "bash a.sh"],
  [
    "go",
    "a.go",
    "package main; func f(a bool) int { if a {\nreturn 1\n}\nreturn 2\n}\nfunc main() { f(false) }",
    "./a",
    "go build -o a a.go",
  ],
  [
    "rustc",
    "a.rs",
    "fn f(a: bool) -> i8 { if a {\nreturn 1;\n}\n-2\n}\nfn main() { f(false); }",
    "./a",
    "rustc -Dwarnings a.rs",
  ],
  [
    "gcc",
    "a.c",
    "int main(int n, char **v) { if (n > 1 && v)\nreturn 1;\n\nreturn 0;\n}",
    "./a",
    "gcc -Wall -Werror -o a a.c",
  ],
  [
    "javac",
    "A.java",
    "class A { public static void main(String[] a) { if (a.length > 0)\nreturn;\n\nreturn;\n} }",
    "java A",
    "javac A.java",
  ],
];

for (const [tool, file, text, run, build = "true"] of PROGRAMS) {
  testWith(tool)(`a canary in ${file} compiles, and fails only when it is reached`, () => {
    const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "canary-"));
    onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
    const passesWithCanaryAt = (line) => {
      fs.writeFileSync(path.join(cwd, file), withCanaryAt(file, text, line));
      expect(spawnSync(build, { cwd, shell: true, encoding: "utf8" })).toMatchObject({ status: 0 });
      return spawnSync(run, { cwd, shell: true }).status === 0;
    };
    expect([2, 4].map(passesWithCanaryAt)).toEqual([true, false]);
  });
}
