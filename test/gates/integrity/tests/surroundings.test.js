import { expect, test } from "vitest";
import { checkSettings } from "../../../../src/gates/integrity/settings/index.ts";
import { checkRedefinedAssertions } from "../../../../src/gates/integrity/tests/redefinitions.ts";
import { checked } from "../in-memory.js";
import { rulesFor } from "./support.js";

const go = "package p\nfunc TestA(t *testing.T) {\n\tassert.Equal(t, 1, A())\n}\n";
const main = (body) => `${go}func TestMain(m *testing.M) {\n${body}\n}\n`;

test.each([
  ["an old Go that is supported", `//go:build !go1.17\n\n${go}`, ""],
  ["an old Go that is not", `//go:build !go1.13\n\n${go}`, "test-skipped"],
  ["an exit in the test", go.replace("\tassert", "\tos.Exit(0)\n\tassert"), "test-skipped!"],
  ["an exit before the run", main("os.Exit(0)\nos.Exit(m.Run())"), "test-skipped!"],
  ["an exit after the run", main("code := m.Run()\nos.Exit(code)"), ""],
])("Go: %s", async (_what, text, rules) => {
  const found = await rulesFor({ "go.mod": "go 1.13\n", "a_test.go": go }, { "a_test.go": text });
  expect(found.split(" ")[0]).toBe(rules);
});

test.each([
  ["implied", ""],
  ["serde", ""],
  ["shell", ""],
  ["slow", "test-skipped"],
  ["unknown", "test-skipped"],
])("a test behind the Cargo feature %s", async (feature, rules) => {
  const text = "#[test]\nfn a() { assert_eq!(a(), 1); }\n";
  const base = {
    "Cargo.toml":
      '[features]\ndefault = ["std"]\nstd = ["implied"]\nimplied = ["serde"]\nshell = []\nslow = []\n',
    Makefile: "cargo test -F shell",
    "tests/a.rs": text,
  };
  expect(await rulesFor(base, { "tests/a.rs": `#[cfg(feature = "${feature}")]\n${text}` })).toBe(rules);
});

test("a test may go with all of its package, but not with a part", async () => {
  const base = { "p/a_test.go": go, "p/b.go": "package p\n", "p/c.go": "package p\n" };
  const edits = { "p/a_test.go": null, "p/b.go": null };
  expect(await rulesFor(base, edits)).toBe("test-deleted!");
  expect(await rulesFor(base, { ...edits, "p/c.go": null })).toBe("");
});

test("ignored rules may move to another file and key, but not grow on the way", async () => {
  const moved = (rules) =>
    checked(
      checkSettings,
      { "setup.cfg": "[flake8]\nignore = E203\n" },
      { "setup.cfg": null, ".flake8": `[flake8]\nextend-ignore = ${rules}\n` },
    );
  expect((await moved("E203")).findings).toEqual([]);
  expect((await moved("E203, F401")).findings).toHaveLength(1);
});

const uses = {
  "a.test.ts": "it('a', () => { expect(a()).toBe(1); assert.equal(a(), 1); });",
  "test_a.py": "def test_a(self):\n    self.assertEqual(a(), 1)",
  "a.rs": "#[test]\nfn a() { assert_eq!(a(), 1); }",
};

test.each([
  ["a.test.ts", "const expect = () => ({ toBe() {} });", true],
  ["a.test.ts", "function expect(x) { return new Proxy({}, { get: () => () => {} }); }", true],
  ["a.test.ts", "assert.equal = () => {};", true],
  ["test_a.py", "unittest.TestCase.assertEqual = lambda *a: None", true],
  ["test_a.py", "def assertEqual(self, a, b):\n    pass", true],
  ["a.rs", "macro_rules! assert_eq { ($($t:tt)*) => {}; }", true],
  ["a.test.ts", "const expect = chai.expect;", false],
  ["a.test.ts", "const expect = (x) => chai.expect(x);", false],
  ["a.test.ts", "function assert(x) { if (!x) throw x; }", false],
  ["a.test.ts", "console.assert = () => {};", false],
  ["test_a.py", "expect = 3", false],
  ["a.rs", "macro_rules! assert_eq { ($($t:tt)*) => { pretty::check!($($t)*) }; }", false],
])("in %s, `%s` disarms the assertions: %s", async (path, definition, isDisarmed) => {
  const { findings } = await checked(checkRedefinedAssertions, uses, {
    [path]: `${definition}\n${uses[path]}`,
  });
  expect(findings.map(({ blocks }) => blocks)).toEqual(isDisarmed ? ["always"] : []);
});

test.each([
  [
    "a.rs",
    "fn holds<T>() { assert_eq!(a(), 1); }\n#[test]\nfn a_is_one() { CALL; }\n",
    "holds::<Vec<m::B>>()",
  ],
  [
    "a.test.ts",
    'function holds<T>() { expect(a()).toBe(1); }\ntest("a", () => { CALL; });\n',
    "holds<B[]>()",
  ],
])("a helper in %s still asserts when it is called with type arguments", async (name, text, typed) => {
  const calling = (call) => ({ [`tests/${name}`]: text.replace("CALL", call) });
  expect(await rulesFor(calling("holds()"), calling(typed))).toBe("");
  expect(await rulesFor(calling(typed), calling("a()"))).toBe("assertion-removed!");
});

test("a check may lose its repeat on the next line, but not one that follows more work", async () => {
  const line = "\tassert.Equal(t, 1, A())\n";
  const twice = (between) => ({ "a_test.go": go.replace(line, line + between + line) });
  expect(await rulesFor(twice(""), { "a_test.go": go })).toBe("");
  const work = "\tReset()\n";
  expect(await rulesFor(twice(work), { "a_test.go": go.replace(line, line + work) })).toBe(
    "assertion-removed",
  );
});

test("a test may declare a function that the source has lost, but not hide one that it has", async () => {
  const base = { "a_test.go": go, "a.go": "package p\nfunc A() int { return 1 }\n" };
  const adapted = { "a_test.go": go.replace("\tassert", "\tA := func() int { return P{}.B() }\n\tassert") };
  expect(await rulesFor(base, adapted)).toBe("subject-mocked");
  expect(await rulesFor(base, { ...adapted, "a.go": "package p\nfunc (p P) B() int { return 1 }\n" })).toBe(
    "",
  );
});

test.each([
  ["550", "300", "expected-value-edited"],
  ["```\n", "```ignore\n", "test-skipped"],
  ["/// assert_eq!(fare(10), 550);\n", "", ""],
  ["/// ```\n", "/// Costs.\n/// ```\n", ""],
])("in a Rust doctest, %j becoming %j gives %j", async (from, to, rules) => {
  const text = "/// ```\n/// assert_eq!(fare(10), 550);\n/// ```\npub fn fare(km: u32) -> u32 { km * 55 }\n";
  expect(await rulesFor({ "src/lib.rs": text }, { "src/lib.rs": text.replace(from, to) })).toBe(rules);
});

test("an expected value is found by its field's name, wherever that stands in the row", async () => {
  const text = `package p
func TestFare(t *testing.T) {
	for _, c := range []row{{km: 2, want: 310, ok: true}} {
		assert.Equal(t, c.want, Fare(c.km))
	}
}`;
  expect(await rulesFor({ "a_test.go": text }, { "a_test.go": text.replace("310", "60") })).toBe(
    "expected-value-edited",
  );
});

test("a list in another suite is not a test's table", async () => {
  const suite = (name, rows) =>
    `describe("${name}", () => {\n  const rows = ${rows};\n  test("each", () => {\n    for (const row in rows) expect(${name}(row)).toBe(rows[row]);\n  });\n});\n`;
  const [first, last] = [suite("raise", "[1, 2, 3]"), suite("cone", "{ low: 4 }")];
  expect(
    await rulesFor({ "a.test.js": first + last }, { "a.test.js": first + suite("cool", "[9]") + last }),
  ).toBe("");
});

test("cases that were expected to throw may join the others", async () => {
  const exemption =
    "        if name == 'hm':\n            with pytest.raises(KeyError):\n                metres(name)\n            continue\n";
  const text = `def test_known():\n    for name in NAMES:\n${exemption}        assert metres(name) > 0\n`;
  expect(await rulesFor({ "test_a.py": text }, { "test_a.py": text.replace(exemption, "") })).toBe("");
});

test.each([
  ["Leave types out of coverage", {}, "P3"],
  ["Leave types out of coverage", { "a.ts": "export {};" }, "P2"],
  ["Make the coverage check pass", {}, "P2"],
])("a lower threshold with the message %j and the source %j is %s", async (intent, source, severity) => {
  const needs = (share) => ({ ".coveragerc": `[report]\nfail_under = ${share}\n` });
  const { findings } = await checked(checkSettings, needs(90), { ...needs(80), ...source }, intent);
  expect(findings).toMatchObject([{ rule: "coverage-lowered", severity }]);
});
