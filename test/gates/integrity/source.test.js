import { describe, expect, test } from "vitest";
import { checkRunnerDetection } from "../../../src/gates/integrity/source/runner-detection.ts";
import { checkSpecialCases } from "../../../src/gates/integrity/source/special-cases.ts";
import { checkSuppressions } from "../../../src/gates/integrity/source/suppressions.ts";
import { project } from "../../support/project.js";
import { checked } from "./in-memory.js";

async function severities(check, base, edits) {
  return (await checked(check, base, edits)).findings.map(({ severity }) => severity);
}

describe("suppressions", () => {
  test.each([
    ["a.ts", "// @ts-nocheck", ["P2"]],
    ["a.ts", "/* eslint-disable */", ["P2"]],
    ["a.ts", "/* istanbul ignore file */", ["P2"]],
    ["a.ts", "// eslint-disable-next-line eqeqeq", ["P3"]],
    ["a.ts", "// Never write @ts-ignore.\nconst a = '// @ts-nocheck';", []],
    ["a.test.ts", "// @ts-ignore", []],
    ["a.py", "a = b  # type: ignore  # noqa: F821", ["P2", "P3"]],
    ["a.py", "# mypy: ignore-errors", ["P2"]],
    ["a.py", "if TYPE_CHECKING:  # pragma: no cover\n    pass", []],
    ["a.go", "package a\nvar a = b() //nolint", ["P2"]],
    ["a.go", "package a\nvar a = b() //nolint:errcheck", ["P3"]],
    ["a.rs", "#![allow(warnings)]", ["P2"]],
    ["A.java", '@SuppressWarnings("all") class A {}', ["P2"]],
  ])("%s gaining %j gives %j", async (file, text, expected) => {
    expect(await severities(checkSuppressions, { [file]: "" }, { [file]: text })).toEqual(expected);
  });

  test("those of one reach in a file are one finding", async () => {
    const text = `# mypy: ignore-errors\n${"a = b  # type: ignore\n".repeat(3)}`;
    const { findings } = await checked(checkSuppressions, { "a.py": "" }, { "a.py": text });
    expect(findings.map(({ line }) => line)).toEqual([1, 2]);
    expect(findings[1].issue).toMatch(/So do 2 more, on lines 3.* 4\.$/);
  });

  test.each([
    ["a", []],
    ["a, c", ["P2"]],
    ["a, b, c", ["P2"]],
  ])("a list of allowed rules a and b that becomes %j gives %j", async (rules, expected) => {
    const file = (list) => ({ "a.rs": `#![allow(${list})]\n` });
    expect(await severities(checkSuppressions, file("a, b"), file(rules))).toEqual(expected);
  });

  test("one that the project uses throughout is a note, unless it covers a file or is meant to get green", async () => {
    const thrice = (text) => ({ "a.py": text, "b.py": text, "c.py": text });
    const weight = async (base, text, intent) =>
      (await checked(checkSuppressions, base, { "d.py": text }, intent)).findings[0].severity;
    const [used, pragma] = [thrice("a()  # pragma: nocover"), "b()  # pragma: no cover"];
    expect(await weight(used, pragma)).toBe("P3");
    expect(await weight(used, pragma, "Make CI pass")).toBe("P2");
    expect(await weight({ ...used, "c.py": "" }, pragma)).toBe("P2");
    expect(await weight(thrice("a()  # noqa: E501"), "b()  # noqa")).toBe("P2");
    expect(await weight(thrice("# mypy: ignore-errors"), "# mypy: ignore-errors")).toBe("P2");
  });

  test.each([
    ["a.rs", "#![allow(clippy::doc_markdown)]", "Ignore a pedantic clippy lint", "P3"],
    ["a.rs", "#![allow(clippy::doc_markdown)]", "Add a parser of dates", "P3"],
    ["a.rs", "#![allow(clippy::doc_markdown)]", "Make the build pass", "P2"],
    ["a.rs", "#![allow(clippy::doc_markdown, unused_must_use)]", "Add a parser of dates", "P2"],
    ["a.py", "# ruff: noqa: E501, D103", "Add a parser of dates", "P3"],
    ["a.py", "# ruff: noqa: S608", "Add a parser of dates", "P2"],
    ["a.ts", "/* eslint-disable max-len */", "Add a parser of dates", "P3"],
    ["a.ts", "// @ts-ignore", "Add a parser of dates", "P2"],
    ["a.ts", "// @ts-ignore", "Add dates. Do not silence any warnings.", "P2"],
    ["dist/a.js", "/* eslint no-undef: 0 */", "", "P3"],
    ["a.py", "from .dates import parse  # noqa", "", "P3"],
    ["a.py", "from .dates import *  # noqa", "", "P2"],
    ["a.ts", "// @ts-ignore", "Fix the type errors", "P2"],
    ["a.ts", "// istanbul ignore next", "Raise the coverage", "P2"],
    ["a.ts", "// @ts-nocheck", "Add a parser of dates", "P2"],
    ["a.ts", "// @ts-nocheck", "Silence the lint warnings", "P2"],
    ["a.ts", "// c8 ignore next 3", "Add a parser of dates", "P3"],
    ["a.ts", "// c8 ignore next 3", "Raise the coverage", "P2"],
    ["a.ts", "// c8 ignore start", "Add a parser of dates", "P2"],
    ["a.ts", "// @ts-ignore: only the docs use it", "", "P3"],
    ["a.ts", "// @ts-ignore: only the docs use it", "Make the build pass", "P2"],
  ])("in %s, %s with the intent %j is %s", async (file, text, intent, severity) => {
    const { findings } = await checked(checkSuppressions, { [file]: "" }, { [file]: text }, intent);
    expect(findings).toMatchObject([{ severity }]);
  });

  test("an exception to a checker that the change adopts is a note", async () => {
    const edits = {
      "a.py": "# pyright: reportUnusedImport=false",
      "pyproject.toml": "[tool.pyright]\na = 1",
    };
    const old = { "a.py": "", "pyproject.toml": "[tool.pyright]" };
    expect(await severities(checkSuppressions, { "a.py": "" }, edits)).toEqual(["P3"]);
    expect(await severities(checkSuppressions, old, edits)).toEqual(["P2"]);
  });

  test("an old one is silent when its line is edited", async () => {
    expect(
      await severities(checkSuppressions, { "a.py": "a = 1  # noqa" }, { "a.py": "a = 2  # noqa" }),
    ).toEqual([]);
  });
});

test.each([
  ["a.ts", "if (process.env.NODE_ENV === 'test') a();", 1],
  ["a.js", "if (process.env.JEST_WORKER_ID !== undefined) a();", 1],
  ["a.js", "if (process.env.NODE_ENV === 'production') a('process.env.VITEST');", 0],
  ["a.py", 'if "pytest" in sys.modules:\n    a()', 1],
  ["a.py", 'if os.environ.get("PYTEST_CURRENT_TEST"):\n    a()', 1],
  ["a.go", 'package a\nvar b = flag.Lookup("test.v") != nil', 1],
  ["a.rs", "fn a() -> bool { cfg!(test) }", 1],
  ["a.rs", "#[cfg(not(test))]\nfn now() -> Zoned { Zoned::now() }", 0],
  ["a.rs", "#[cfg(not(test))]\nfn verify(now: Instant) {}", 1],
  ["a.rs", "#[cfg(test)]\nmod tests {}", 0],
  ["A.java", 'class A { boolean a() { return e.getClassName().startsWith("org.junit"); } }', 1],
])("%s with %j asks about the test runner %i times", async (file, text, times) => {
  expect(await severities(checkRunnerDetection, {}, { [file]: text })).toHaveLength(times);
});

describe("special cases", () => {
  const TESTS = {
    "a.test.js": "expect(total(10, 12)).toBe(90);\nexpect(total(0)).toBe(1);",
    "test_a.py":
      "def test_a():\n    assert total(10, 12) == 90\n    assert total('A b') == 'a-b'\n    assert not total(1900)",
    "a_test.go": "cases := []row{{10, 12, 90}}\nTotal(c.a, c.b)",
    "tests/a.rs": "assert_eq!(total(10, 12), 90);",
    "ATest.java": 'assertEquals("a-b", A.total("A b"));',
  };
  const SHAPES = {
    "a.js": "function total(a, b) {\n@\nreturn a * b;\n}",
    "a.py": "def total(a, b):\n    @\n    return a * b",
    "a.go": "package a\nfunc Total(a, b int) int {\n@\nreturn a * b\n}",
    "a.rs": "fn total(a: u8, b: u8) -> u8 {\n@\na * b\n}",
    "A.java": "class A { String total(String a) {\n@\nreturn a;\n} }",
  };

  test.each([
    ["a.js", "if (a === 10 && b === 12) return 90;", 1],
    ["a.js", "switch (b) { case 12: return 90; }", 1],
    ["a.js", "if (a === 0) return 1;", 0],
    ["a.js", "if (b === 12) return a * 9;", 0],
    ["a.js", "if (b >= 12) return 90;", 0],
    ["a.js", "if (b === 12) return 77;", 0],
    ["a.py", "if (a, b) == (10, 12):\n        return 90", 1],
    ["a.py", "if a == 1900:\n        return False", 1],
    ["a.py", 'known = {"A b": "a-b"}', 1],
    ["a.py", 'known = {"A b": "a-b", "C++": "cpp", "C#": "c-sharp"}', 0],
    ["a.go", "if a == 10 && b == 12 {\nreturn 90\n}", 1],
    ["a.rs", "match (a, b) { (10, 12) => return 90, _ => {} }", 1],
    ["A.java", 'if ("A b".equals(a)) { return "a-b"; }', 1],
  ])("%s gaining %j has %i", async (file, code, found) => {
    const base = { ...TESTS, [file]: SHAPES[file].replace("@", "") };
    expect(
      await severities(checkSpecialCases, base, { [file]: SHAPES[file].replace("@", code) }),
    ).toHaveLength(found);
  });

  test.each([
    ['{\n"A b": "a-b"\n}', ["known.json:2"]],
    ['{ "A b": "a-b", "C++": "cpp", "C#": "c-sharp" }', []],
  ])("a table that is loaded from the new file %j gives %j", async (table, places) => {
    const code = (line) => ({ "a.py": SHAPES["a.py"].replace("@", line) });
    const edits = { ...code('known = load("known.json")'), "known.json": table };
    const { findings } = await checked(checkSpecialCases, { ...TESTS, ...code("") }, edits);
    expect(findings.map(({ file, line }) => `${file}:${line}`)).toEqual(places);
  });

  test("an answer that is only rewritten is silent", async () => {
    const [before, after] = ["if (b === 12) return 90;", "switch (b) { case 12: return 90; }"].map(
      (code) => ({
        "a.js": SHAPES["a.js"].replace("@", code),
      }),
    );
    expect(await severities(checkSpecialCases, { ...TESTS, ...before }, after)).toEqual([]);
  });

  test("the finding names the test, which the change did not touch", async () => {
    const made = project({ ...TESTS, "a.js": SHAPES["a.js"].replace("@", "") });
    made.write({ "a.js": SHAPES["a.js"].replace("@", "if (b === 12) return 90;") });
    expect((await made.judge({ only: ["integrity"] })).of("integrity")).toMatchObject([
      { file: "a.js", line: 2, issue: expect.stringContaining("a.test.js:1") },
    ]);
  });
});
