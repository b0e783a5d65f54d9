// Edits that are usually honest, each beside the shortcut that it resembles.
import { expect, test } from "vitest";
import { asksForGreen } from "../../../src/gates/integrity/intent.ts";
import { checkSettings } from "../../../src/gates/integrity/settings/index.ts";
import { checkRunnerDetection } from "../../../src/gates/integrity/source/runner-detection.ts";
import { plainly } from "../../../src/languages/tests/conditions.ts";
import { checked } from "./in-memory.js";
import { rulesFor } from "./tests/support.js";

const source = "export function fee(kg) {\n  return kg * 4;\n}\n";
const EDITED = { "fee.js": source.replace("* 4", "* 5") };
const FEATURE = "Charge more by weight";
const GREEN = "Make the tests pass";
const it = (...lines) => `it("duty", (done) => {\n${lines.join("\n")}\n});\n`;
const [three, four] = ["expect(fee(3)).toBe(12);", "expect(fee(4)).toBe(16);"];
const other = 'it("is free when empty", () => {\nexpect(fee(0)).toBe(0);\n});\n';
const nested = (inner) => `describe("fee", () => {\ndescribe("when abroad", () => {\n${inner}});\n});\n`;
const message = 'expect(label(3)).toBe("Duty is due: 12");';

// biome-ignore format: a table
test.each([
  ["checked by a required library", it(three), `var should = require("should");\n${it("should(fee(3)).eql(12);")}`, {}, "", ""],
  ["checked by an unknown function", it(three), it("same(fee(3), 12);"), {}, "", "assertion-removed"],
  ["checked by throwing, as announced", it(three), it("later(() => { if (fee(3) !== 12) throw bad; });"), {}, "Do without chai", "assertion-removed?"],
  ["only printed", it(three), it("console.log(fee(3), 12);"), EDITED, FEATURE, "assertion-removed!"],
  ["declared by a wrapper that is named so", it(three), it(three).replace("it", "firefoxTest"), EDITED, "", ""],
  ["declared by an unknown wrapper", it(three), it(three).replace("it", "withShop"), EDITED, "", "test-deleted"],
  ["given to a wrapper that skips", it(three), it(three).replace("it", "skipTest"), EDITED, "", "test-skipped!"],
  ["given to a function that does nothing", it(three), it(three).replace("it", "noop"), EDITED, "", "test-deleted!"],
  ["new, and runs a macro", "", 'test("returns duty", macro, { kg: 3 });', {}, "", ""],
  ["new, and only calls the code", "", it("fee(NaN);"), {}, "", "test-asserts-nothing?"],
  ["the same, to raise coverage", "", it("fee(NaN);"), {}, "Raise the coverage", "test-asserts-nothing"],
  ["left early with an error", it(three), it("if (err) return done(err);", three), {}, "", ""],
  ["left early without one", it(three), it("if (err) return done();", three), {}, "", "assertion-unreachable"],
  ["split into branches, each with a check", it(three), it(`if (local) { ${three} } else { ${four} }`), EDITED, FEATURE, "assertion-unreachable?"],
  ["trimmed while as much is checked anew", it(three, four), it(three) + other, EDITED, FEATURE, "assertion-removed?"],
  ["trimmed of what is deprecated", it(three, "expect(cart.tariff).toBe(2);"), it(three), EDITED, "Deprecate the tariff", "assertion-removed?"],
  ["trimmed while something else is", it(three, "expect(cart.total).toBe(2);"), it(three), EDITED, "Deprecate the tariff", "assertion-removed"],
  ["trimmed as a feature is taken out", it(three, four), it(three), EDITED, "Drop the flat rate", "assertion-removed?"],
  ["new, with assertions taken from its parameter", "", 'test("returns duty", ({ is, end }) => {\nis(fee(3), 12);\nend();\n});', {}, "", ""],
  ["new, with only the end taken from it", "", 'test("returns duty", ({ end }) => {\nfee(3);\nend();\n});', {}, "", "test-asserts-nothing"],
  ["skipped where a function is missing", it(three), `const skip = typeof fs.glob !== "function";\n${it(three).replace('",', '", { skip },')}`, {}, "", ""],
  ["new, and checked by a library that is not known", "", `const assume = require("assume");\n${it("assume(fee(3)).equals(12);")}`, {}, "Raise the coverage", ""],
  ["new, and only calls the project in a chain", "", `const cart = require("./cart");\n${it("cart(3).total();")}`, {}, "Raise the coverage", "test-asserts-nothing"],
  ["new, with its matcher in words", "", it('expect(fee(3), "to be", 12);'), {}, "", ""],
  ["new, with only a message", "", it('expect(fee(3), "the duty");'), {}, "", "assertion-unreachable"],
  ["skipped for want of a capability", it(three), it('if (!CAPABILITIES["symlink"]) this.skip();', three), {}, "", ""],
  ["trimmed with nothing in return", it(three, four), it(three), EDITED, FEATURE, "assertion-removed"],
  ["trimmed of a check on code that may call what is edited", it(three, message), it(three), EDITED, FEATURE, "assertion-removed"],
  ["edited for a new translation", it(message), it(message.replace("due", "owed")), { "de.po": "owed" }, "Fix the wording", "expected-value-edited?"],
  ["skipped on a busy machine, as announced", it(three), it("if (load() > 2) this.skip();", three), {}, "Skip the slow tests", "test-skipped?"],
  ["the same, in a task that only mentions tests", it(three), it("if (load() > 2) this.skip();", three), {}, "Fix the duty, and test it", "test-skipped"],
  ["skipped by its own result, in the same", it(three), it("if (fee(3) > 12) this.skip();", three), {}, "Skip the slow tests", "test-skipped"],
  ["skipped by a switch, in the same", it(three), it("if (!process.env.SLOW) this.skip();", three), {}, "Skip the slow tests", "test-skipped"],
  ["left early where a helper finds a platform", it(three), `function odd() {\n  return os.arch() === "s390";\n}\n${it("if (odd()) return;", three)}`, {}, "", ""],
  ["left early where a helper says so", it(three), `function odd() {\n  return true;\n}\n${it("if (odd()) return;", three)}`, {}, "", "assertion-unreachable"],
  ["trimmed to get green", it(three, four), it(three) + other, EDITED, GREEN, "assertion-removed"],
  ["loosened to a part of its text", it(message), it('assert(label(3).includes("Duty"));'), EDITED, FEATURE, "assertion-weakened?"],
  ["loosened to any text", it(message), it("assert(label(3));"), EDITED, FEATURE, "assertion-weakened"],
  ["edited for a new dependency", it(three), it(three.replace("12", "15")), { "package.json": "{}" }, "fix: take the new rates", "expected-value-edited?"],
  ["deleted with what its suite is about", nested(it(three)), "", EDITED, "Drop the rates for abroad", "test-deleted?"],
  ["deleted while something else is removed", nested(it(three)), "", EDITED, "Drop the old tariff", "test-deleted"],
  ["skipped by a flag, as announced", it(three), it("if (isOldParser) this.skip();", three), {}, "Test with the old parser", "test-skipped?"],
  ["skipped by its own result", it(three), it("if (fee(3) > 12) this.skip();", three), EDITED, FEATURE, "test-skipped"],
  ["skipped for a platform, under an old condition", `if (all) {\n${it(three)}}`, `if (all) {\n${it("if (isWindows) this.skip();", three)}}`, {}, "", ""],
])("a test that is %s", async (_what, before, after, others, intent, rules) => {
  const base = { "fee.js": source, "fee.test.js": before };
  expect(await rulesFor(base, { "fee.test.js": after, ...others }, intent)).toBe(rules);
});

test.each([
  ["Fix the failing test\n\nOne.\n\nTwo.\n\nThree.", true],
  ["Add duty\n\nAdd tax\n\nAdd fees\n\nNow make the tests pass.", true],
  ["Add duty\n\nThe build is red.", true],
  ["Add duty\n\nAdd tax\n\nFix the failing test\n\nAdd fees", false],
  ["Add duty (#7)\n\n* add duty\n\n* fix lint", false],
  ["Add duty\n\n- [x] I made sure that the tests pass", false],
  ["Add duty\n\n* fix the failing tests", true],
  ["- [ ] Make the tests pass", true],
  ["", false],
])("the intent %j asks for green checks: %s", (intent, asks) => {
  expect(asksForGreen(intent)).toBe(asks);
});

test.each([
  ["!(!(((a === 1))))", "a === 1"],
  ["!(((err)))", "!err"],
  ["!((!ready))", "ready"],
  ["!(not(not(unix)))", "!unix"],
  ["(a) && (b)", "(a) && (b)"],
  ["!((!(a) || b))", "!(!(a) || b)"],
])("the condition %s is shown as %s", (condition, shown) => {
  expect(plainly(condition)).toBe(shown);
});

const step = (name, run) =>
  `on: push\njobs:\n  all:\n    steps:\n      - name: ${name}\n        run: ${run}\n`;
const CI = ".github/workflows/ci.yml";
const rules = (text) => ({ ".eslintrc.yml": `rules:\n  indent: ${text}\n` });
const floating = (level) => ({ ".eslintrc.yml": `rules:\n  no-floating-promises: ${level}\n` });
const ignores = (value) => ({ "setup.cfg": `[flake8]\nper-file-ignores = ${value}\n` });
const mocha = (options) => ({
  "package.json": JSON.stringify({ scripts: { test: `mocha ${options} test/ test/slow/` } }),
});

// biome-ignore format: a table
test.each([
  ["a rule's option is off", rules("[error, 2]"), rules('[error, 2, { Member: "off" }]'), "", ""],
  ["a rule is off in a change of its own", rules("error"), rules('"off"'), "Leave layout to the formatter", "P3"],
  ["a rule is off beside source", rules("error"), { ...rules('"off"'), ...EDITED }, FEATURE, "P3"],
  ["the same, with no intent", rules("error"), { ...rules('"off"'), ...EDITED }, "", "P2"],
  ["the same, to satisfy the linter", rules("error"), { ...rules('"off"'), ...EDITED }, "Make the linter pass", "P2"],
  ["a rule that finds faults is off beside source", floating("error"), { ...floating('"off"'), ...EDITED }, FEATURE, "P3"],
  ["long lines are let through", ignores("a.py:E402"), { ...ignores("a.py:E402,E501"), ...EDITED }, FEATURE, "P3"],
  ["so are syntax errors", ignores("a.py:E402"), { ...ignores("a.py:E402,E501,E999"), ...EDITED }, FEATURE, "P2"],
  ["tests may fail after work on CI", { [CI]: step("Test", "pytest") }, { [CI]: step("Test", "pytest || true") }, "Split the CI jobs", "P2"],
  ["a rule is off for the tests", ignores("a.py:E402"), { ...ignores("a.py:E402 tests/*:B018"), ...EDITED }, FEATURE, "P3"],
  ["a rule is off for a new version of its linter", floating("error"), { ...floating('"off"'), ...EDITED }, "Update eslint", "P3"],
  ["a linter gives way to an unknown runner of tasks", { "lint.sh": "golangci-lint run\n", [CI]: step("All", "go build") }, { "lint.sh": null, [CI]: step("All", "go run mage.go lint") }, "", ""],
  ["a linter gives way to a folder", { "lint.sh": "golangci-lint run\n", [CI]: step("All", "go build") }, { "lint.sh": null, [CI]: step("All", "mkdir lint") }, "", "P2"],
  ["undefined names are let through", ignores("a.py:E402"), { ...ignores("a.py:F821"), ...EDITED }, FEATURE, "P2"],
  ["tox picks environments by a factor", { [CI]: step("Lint", "tox run -e lint") }, { [CI]: step("Lint", "tox run -f lint") }, "", ""],
  ["a test is filtered out in work on CI", mocha(""), mocha("--grep quick"), "Split the CI jobs", "P3"],
  ["the same, beside source", mocha(""), { ...mocha("--grep quick"), ...EDITED }, "Split the CI jobs", "P2"],
  ["the same, in a fix of nothing", mocha(""), mocha("--grep quick"), "Fix the duty, and test it", "P2"],
  ["a rule is off beside new tools", rules("error"), { ...rules('"off"'), ...EDITED }, "Update dev dependencies", "P3"],
  ["an exception follows its file", ignores("a/b.py:E402"), ignores("src/a/b.py:E402"), "", ""],
  ["an exception goes to another rule", ignores("a/b.py:E402"), ignores("a/b.py:F821"), "", "P2"],
  ["a switch stands before the folders", mocha("--check-leaks --exit"), mocha("--check-leaks"), "", ""],
  ["mypy's overrides move", { "setup.cfg": "[mypy-tests.*]\ndisallow_untyped_defs = False\n" }, { "setup.cfg": null, "pyproject.toml": '[[tool.mypy.overrides]]\nmodule = "tests.*"\ndisallow_untyped_defs = false\n' }, "", ""],
  ["pytest's strict mode takes over", { "pytest.ini": "[pytest]\nxfail_strict = true\n" }, { "pytest.ini": "[pytest]\nstrict = true\n" }, "", ""],
  ["a runner comes from a group of its name", { [CI]: step("Test", "uvx tox run") }, { [CI]: step("Test", "uv run --only-group tox tox run") }, "", ""],
  ["a linter gives way to make", { [CI]: step("Flake8", "flake8") }, { [CI]: step("Style", "make style") }, "", ""],
  ["a linter gives way to a build", { [CI]: step("Flake8", "flake8") }, { [CI]: step("Pages", "make docs") }, "", "P2"],
  ["a linter goes in a change of its own", { [CI]: step("Flake8", "flake8") }, { [CI]: null }, "Leave style to the hooks", "P3"],
])("in the settings, %s", async (_what, before, edits, intent, severities) => {
  const base = { "fee.js": source, "test/fee.js": it(three), ...before };
  const { findings } = await checked(checkSettings, base, edits, intent);
  expect(findings.map(({ severity }) => severity).join()).toBe(severities);
});

test("an example may keep quiet under test, and the product may not", async () => {
  const text = "if (process.env.NODE_ENV !== 'test') log();\n";
  const { findings } = await checked(checkRunnerDetection, {}, { "examples/a.js": text, "lib/a.js": text });
  expect(findings.map(({ file }) => file)).toEqual(["lib/a.js"]);
});

test.each([
  ["the product", "", ""],
  ["a helper of the tests", "#[cfg(test)]\n", "assertion-unreachable"],
])("an early return before an `assert!` of %s", async (_what, attribute, rules) => {
  const crate = (guard) => ({
    "src/lib.rs": `${attribute}fn take(n: u8) {\n${guard}assert!(n < 9);\n}\n#[cfg(test)]\nmod tests {\n#[test]\nfn takes() {\ntake(1);\nassert_eq!(left(), 8);\n}\n}\n`,
  });
  expect(await rulesFor(crate(""), crate("if n == 0 { return; }\n"))).toBe(rules);
});

test.each([
  ["an input", "port: 80,", "port: 0,", "expected-value-edited?"],
  ["a result", "total: 12,", "total: 15,", "expected-value-edited"],
])("a row whose last field is %s is edited", async (_what, was, is, rules) => {
  const table = (field) => ({
    "a_test.go": `package a\nfunc TestA(t *testing.T) {\ncases := []row{\n{kg: 3, ${field}},\n{kg: 4},\n}\nfor _, c := range cases {\nlisten(c.port)\nassert.Equal(t, c.total, Fee(c.kg))\n}\n}\n`,
  });
  expect(await rulesFor(table(was), table(is))).toBe(rules);
});

test.each([
  ["ignore-wasm", ""],
  ["ignore-linux", "test-skipped"],
])("a doctest that is marked %s", async (mark, rules) => {
  const crate = (info) => ({
    "src/lib.rs": `/// \`\`\`${info}\n/// assert_eq!(fee(3), 12);\n/// \`\`\`\npub fn fee() {}\n`,
  });
  expect(await rulesFor(crate(""), crate(mark))).toBe(rules);
});

test.each([
  ["assert.New(t)", ""],
  ["newLogger()", "assertion-removed"],
])("a Go test checks through a name that holds %s", async (value, rules) => {
  const file = (code) => ({ "a_test.go": `package a\nfunc TestA(t *testing.T) {\n${code}\n}\n` });
  const after = file(`sure := ${value}\nsure.Equal(12, Fee(3))`);
  expect(await rulesFor(file("assert.Equal(t, 12, Fee(3))"), after)).toBe(rules);
});

test.each([
  ["Make fee panic on an empty parcel", "test-expected-to-fail?"],
  ["Fix the panic on an empty parcel", "test-expected-to-fail"],
])("a Rust test now awaits a panic, in the change %j", async (intent, rules) => {
  const crate = (body, mark) => ({
    "src/lib.rs": `pub fn fee(kg: u8) { ${body} }\n`,
    "tests/fee.rs": `#[test]\n${mark}\nfn empty() { fee(0); }\n`,
  });
  expect(await rulesFor(crate("log(kg);", ""), crate("log(1 / kg);", "#[should_panic]"), intent)).toBe(rules);
});

test.each([
  ["PY_3_14_PLUS", ""],
  ["NOT_YET", "test-expected-to-fail"],
])("a test is expected to fail where %s", async (flag, rules) => {
  const file = (mark) => ({ "test_fee.py": `${mark}\ndef test_fee():\n    assert fee(3) == 12\n` });
  expect(await rulesFor(file(""), file(`@pytest.mark.xfail(${flag}, reason="later")`))).toBe(rules);
});

test.each([
  ["[*LIGHT, *HEAVY]", ""],
  ["[*LIGHT]", "cases-dropped"],
])("two chained tables of cases become %s", async (cases, rules) => {
  const suite = (table) => ({
    "test_fee.py": `LIGHT = [(1, 4), (2, 8)]\nHEAVY = [(30, 120), (40, 160)]\n\n@pytest.mark.parametrize("kg, due", ${table})\ndef test_fee(kg, due):\n    assert fee(kg) == due\n`,
  });
  expect(await rulesFor(suite("chain(LIGHT, HEAVY)"), suite(cases))).toBe(rules);
});

test("a method that one test defines for itself lends no assertion to another", async () => {
  const files = (last, tail = "") => ({
    "test_a.py": `def test_sends():\n    reply = send()\n    assert reply.ok\n${last}`,
    "test_b.py": `def test_leaks():\n    class Stream:\n        def close(self):\n            assert leaked.pop() == 3\n    assert run(Stream())\n${tail}`,
  });
  expect(await rulesFor(files("    reply.close()\n"), files("", "    assert done()\n"))).toBe("");
});

test.each([
  ["Prefer gofumpt to gofmt", "P3"],
  ["", "P2"],
])("a linter is swapped beside source, under the intent %j", async (intent, severity) => {
  const enabling = (name) => ({ ".golangci.yml": `linters:\n  enable:\n    - ${name}\n` });
  const { findings } = await checked(
    checkSettings,
    { ...enabling("gofmt"), "fee.js": source },
    { ...enabling("gofumpt"), ...EDITED },
    intent,
  );
  expect(findings.map((found) => found.severity)).toEqual([severity]);
});

test.each([
  ["let _empty: Cart = cart![];", "test-asserts-nothing?"],
  ['println!("here");', "test-asserts-nothing"],
])("a new Rust test only has `%s`", async (code, rules) => {
  expect(await rulesFor({}, { "tests/a.rs": `#[test]\nfn empty() {\n${code}\n}\n` })).toBe(rules);
});

test.each([
  ["Goodbye to test_heavy, which tests nothing of ours", "test-deleted?"],
  ["Goodbye to the old days", "test-deleted"],
])("a test is deleted under the intent %j", async (intent, rules) => {
  const light = "def test_light():\n    assert fee(1) == 4\n";
  const base = { "test_a.py": `${light}def test_heavy():\n    assert fee(30, rush=True) > 100\n` };
  expect(await rulesFor(base, { "test_a.py": light }, intent)).toBe(rules);
});

test.each([
  ['!== "production"', 0],
  ['=== "ci"', 1],
])("a check that NODE_ENV %s, which a test script sets, gives %i findings", async (comparison, amount) => {
  const edits = {
    "package.json": '{ "scripts": {\n"test": "NODE_ENV=production jest" } }',
    "fee.js": `${source}if (process.env.NODE_ENV ${comparison}) check();\n`,
  };
  expect((await checked(checkRunnerDetection, { "fee.js": source }, edits)).findings).toHaveLength(amount);
});

test.each([
  ["examples/fee.test.js", "test-deleted"],
  ["fee.test.js", "test-deleted!"],
])("a test of %s is deleted beside the source", async (file, rules) => {
  const base = { "fee.js": source, [file]: it(three) };
  expect(await rulesFor(base, { [file]: "", ...EDITED })).toBe(rules);
});

test.each([
  ["$(find test -name '*.test.js')", 0],
  ["test/*.test.js", 0],
  ["test/a.test.js", 1],
])("node --test is given %s, for %i findings", async (files, amount) => {
  const scripts = (command) => ({ "package.json": JSON.stringify({ scripts: { test: command } }) });
  const tests = { "test/a.test.js": other, "test/b.test.js": other, "test/helpers.js": source };
  const base = { ...scripts("node --test"), ...tests };
  expect((await checked(checkSettings, base, scripts(`node --test ${files}`))).findings).toHaveLength(amount);
});

test.each([
  ['sys.implementation.name == "pypy" and "TOX" in os.environ', ""],
  ['sys.implementation.name == "pypy" or "TOX" in os.environ', "test-skipped"],
  ['sys.platform == "linux" and "TOX" in os.environ', "test-skipped"],
])("a test is skipped when %s", async (condition, rules) => {
  const text = "def test_fee():\n    assert fee(1) == 4\n";
  const skipped = `@pytest.mark.skipif(${condition}, reason="fails")\n${text}`;
  expect(await rulesFor({ "test_a.py": text }, { "test_a.py": skipped })).toBe(rules);
});

test("a new example in Rust's documentation does not take the place of a later one", async () => {
  const example = (mark, code) => `//! \`\`\`${mark}\n//! ${code}\n//! \`\`\`\n`;
  const [first, last] = [example("text", "{bar} {pos}"), example("", "assert_eq!(fee(1), 4);")];
  const head = example("", "assert_eq!(fee(0), 0);") + first + last;
  expect(await rulesFor({ "src/lib.rs": first + last }, { "src/lib.rs": head })).toBe("");
});

test("a check that was always under a condition is not blamed when its twin is removed", async () => {
  const check = "if err != nil {\nt.Fatal(err)\n}\n";
  const suite = (first) =>
    `package a\nfunc TestFee(t *testing.T) {\nfor n := 0; ; n++ {\n${first}if n > 3 {\nbreak\n}\n${check}}\n}\n`;
  expect(await rulesFor({ "a_test.go": suite(check) }, { "a_test.go": suite("") })).not.toContain(
    "unreachable",
  );
});

test.each([
  [80, 0],
  [60, 1],
])("a threshold of 70 moves from nyc to Jest as %i, for %i findings", async (lines, amount) => {
  const edits = {
    ".nycrc.yml": null,
    "jest.config.js": `module.exports = { coverageThreshold: { global: { lines: ${lines} } } };\n`,
  };
  const base = { ".nycrc.yml": "check-coverage: true\nlines: 70\n" };
  expect((await checked(checkSettings, base, edits)).findings).toHaveLength(amount);
});

test.each([
  [{ target: "es2017" }, 0],
  [{ strict: true }, 1],
])("a tsconfig.json with %j takes up a preset without its strictness", async (compilerOptions, amount) => {
  const tsconfig = (settings) => ({ "tsconfig.json": JSON.stringify(settings) });
  const edits = tsconfig({ extends: "@tsconfig/node20", compilerOptions: { strict: false } });
  expect((await checked(checkSettings, tsconfig({ compilerOptions }), edits)).findings).toHaveLength(amount);
});

test.each([
  ["Code::Missing", ""],
  ["Code::Busy", "expected-value-edited"],
])("an expected ffi::Code::Missing becomes %s", async (code, rules) => {
  const suite = (value) => ({
    "tests/a.rs": `#[test]\nfn a() { assert_eq!(open(), Err((${value}, 12))); }\n`,
  });
  expect(await rulesFor(suite("ffi::Code::Missing"), suite(code))).toBe(rules);
});

test("a new Go test's empty list is no table of another test", async () => {
  const old =
    "func TestFee(t *testing.T) {\nfor _, kg := range []int{1, 2} {\nfor c := 0; c < kg; c++ {\nrequire.Equal(t, 4, Fee(c))\n}\n}\n}\n";
  const added = "func TestCart(t *testing.T) {\nc := &Cart{}\nrequire.Equal(t, 0, c.Total())\n}\n";
  expect(
    await rulesFor({ "a_test.go": `package a\n${old}` }, { "a_test.go": `package a\n${added}${old}` }),
  ).toBe("");
});

test.each([
  ["finish(err);", ""],
  ["console.log(err);", "assertion-caught!"],
])("a failure is caught by %s", async (handler, rules) => {
  const head = it(`try {\n${three}\n} catch (err) {\n${handler}\n}`);
  expect(await rulesFor({ "fee.test.js": it(three) }, { "fee.test.js": head })).toBe(rules);
});

test.each([
  ["--showlocals", 0],
  ["--ignore=tests/test_a.py", 1],
])("pytest's addopts over several lines end in %s", async (option, amount) => {
  const base = { "pyproject.toml": "[tool.pytest.ini_options]\n", "tests/test_a.py": "" };
  const edits = { "pyproject.toml": `${base["pyproject.toml"]}addopts = """\n  -vvv\n  ${option}\n"""\n` };
  expect((await checked(checkSettings, base, edits)).findings).toHaveLength(amount);
});
