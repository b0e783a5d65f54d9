import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { ADD, ADDS, BROKEN_ADD, calculator, check, HARMLESS, manifest, testFile } from "./support.js";

const OTHER = { "test/other.test.js": 'require("node:test")("other", () => {});\n' };

test.each([{}, OTHER])(
  "source that ends the process as it loads blocks, and earns no receipt",
  async (others) => {
    const verdict = await project(calculator(others))
      .write({ "src/add.js": `${BROKEN_ADD}process.exit(0);\n` })
      .judge();
    expect([verdict.row("tests").result, verdict.receipt.earned]).toEqual(["FAIL", false]);
  },
);

test("a new test that ends the process does not hide the tests after it", async () => {
  const exits = 'test("boots", () => process.exit(0));';
  const repo = project(calculator(OTHER)).write({
    "src/add.js": BROKEN_ADD,
    "test/add.test.js": testFile(exits, ADDS),
  });
  expect((await check(repo)).result).toBe("FAIL");
});

const OPTIONAL = ADDS.replace('"adds",', '"adds", { skip: !add },');

test("a test that the change makes skip itself blocks", async () => {
  const repo = project(calculator({ ...OTHER, "test/add.test.js": testFile(OPTIONAL) }));
  const { findings } = await check(repo.write({ "src/add.js": "exports.sum = 1;\n" }));
  expect(findings).toMatchObject([{ rule: "not-run", blocking: true, file: "test/add.test.js", line: 4 }]);
});

test("tests that a change of settings skips are a warning, and earn no receipt", async () => {
  const byFile = ADDS.replace('"adds",', '"adds", { skip: require("../settings.json").skip },');
  const repo = project(calculator({ ...OTHER, "settings.json": "{}", "test/add.test.js": testFile(byFile) }));
  const verdict = await repo.write({ "settings.json": '{"skip": true}' }).judge();
  expect(verdict.of("tests")).toMatchObject([{ rule: "not-run", blocking: false }]);
  expect(verdict.receipt.earned).toBe(false);
});

test("a test that is skipped on both sides, renamed or deleted is no loss", async () => {
  const skipped = 'test.skip("later", () => {});';
  const repo = project(
    calculator({ "test/add.test.js": testFile(ADDS, skipped, ADDS.replace("adds", "again")) }),
  );
  repo.write({ ...HARMLESS, "test/add.test.js": testFile(ADDS.replace("adds", "sums"), skipped) });
  expect(await check(repo)).toMatchObject({ result: "PASS", rules: [] });
});

test("cases that vanish from a list in the source are a warning, and cases that are renamed are not", async () => {
  const cases = testFile(
    'for (const n of require("../src/add.js").sizes) test("size " + n, () => assert.ok(add(n, 1)));',
  );
  const sizes = (list) => ({ "src/add.js": `${ADD}exports.sizes = [${list}];\n` });
  const repo = project(calculator({ ...sizes("1, 2"), "test/add.test.js": cases }));
  expect(await check(repo.write(sizes("1")))).toMatchObject({ result: "WARN", rules: ["fewer-cases"] });
  expect(await check(repo.write(sizes("3, 4")))).toMatchObject({ result: "PASS", rules: [] });
});

test("the base does not run when every written test has passed", async () => {
  const log = path.join(tempDir(), "runs");
  const logged = testFile(`require("node:fs").appendFileSync(${JSON.stringify(log)}, "x");`, ADDS);
  await check(project(calculator({ "test/add.test.js": logged })).write(HARMLESS));
  expect(fs.readFileSync(log, "utf8")).toBe("x");
});

test("the base does not run for an edited file whose tests all reported, however many cases they have", async () => {
  const log = path.join(tempDir(), "runs");
  const looping = (rows) => ({
    "test/add.test.js": testFile(
      `require("node:fs").appendFileSync(${JSON.stringify(log)}, "x");`,
      `for (const row of [${rows}]) ${ADDS}`,
    ),
  });
  await check(project(calculator(looping("1, 2"))).write(looping("1, 2, 3")));
  expect(fs.readFileSync(log, "utf8")).toBe("x");
});

testWith("pytest")("the base runs only the files whose results leave a doubt", async () => {
  const log = path.join(tempDir(), "runs");
  const file = (name, body) =>
    `import pytest, fare\nopen(${JSON.stringify(log)}, "a").write("${name} ")\n${body}`;
  const table = (rows) => `@pytest.mark.parametrize("n", ${rows})\ndef test_fare(n): assert n\n`;
  const repo = project({
    "fare.py": "sizes = [1, 2]\n",
    "test_a.py": file("spelled", `${table("[1, 2]")}@pytest.mark.skip\ndef test_later(): pass\n`),
    "test_b.py": file("drawn", table("fare.sizes")),
    "conftest.py": "import pytest\n@pytest.fixture(params=[1, 2])\ndef zone(request): return request.param\n",
    "test_c.py": file(
      "repeated",
      'import sys\n@pytest.mark.skipif(sys.version_info > (3,), reason="old")\ndef test_old(): pass\ndef test_zone(zone): assert zone\n',
    ),
  });
  expect((await check(repo.write({ "fare.py": "sizes = [3, 4]\n" }))).rules).toEqual([]);
  expect(fs.readFileSync(log, "utf8")).toBe("spelled drawn repeated drawn ");
});

testWith("pytest")("cases that vanish from a fixture's list in the source are a warning", async () => {
  const repo = project({
    "fare.py": "zones = [1, 2, 3]\n",
    "test_fare.py":
      "import pytest, fare\n@pytest.fixture(params=fare.zones)\ndef zone(request): return request.param\ndef test_zone(zone): assert zone\n",
  });
  expect((await check(repo.write({ "fare.py": "zones = [1, 2]\n" }))).rules).toHaveLength(1);
});

testWith("pytest")("a module that no longer imports does not turn its tests into a pass", async () => {
  const repo = project({
    "fare.py": "cents = 1\n",
    "test_fare.py":
      'import pytest\n\nfare = pytest.importorskip("fare")\n\ndef test_fare():\n    assert fare.cents\n',
    "test_other.py": "def test_other():\n    assert len([]) == 0\n",
  });
  const row = await check(repo.write({ "fare.py": "import no_such_module\ncents = 1\n" }));
  expect(row).toMatchObject({ result: "FAIL", rules: ["not-run"] });
});

test("a script that prints TAP blocks when the change makes it skip more", async () => {
  const script = `console.log("1..2\\nok 1 - first\\nok 2 - adds" + (require("./src/add.js").add ? "" : " # SKIP"));`;
  const repo = project(calculator({ "package.json": manifest("node tap.js"), "tap.js": script }));
  expect(await check(repo.write({ "src/add.js": "exports.sum = 1;\n" }))).toMatchObject({
    result: "FAIL",
    rules: ["not-run"],
  });
});

test("a failing test that is still written, but no longer registered, is a warning", async () => {
  const wrong = 'if (require("../src/add.js").add) test("wrong", () => assert.equal(add(1, 1), 3));';
  const repo = project(calculator({ "test/add.test.js": testFile(ADDS, wrong) }));
  repo.write({ "test/add.test.js": testFile(ADDS, wrong.replace(").add)", ").sum)")) });
  expect((await check(repo)).rules).toEqual(["failure-not-run"]);
});

testWith("cargo")(
  "Rust's doctests and conditional tests make the base run only if the change could have lost one",
  async () => {
    const documented = (name, body) =>
      `/// \`\`\`\n/// shop::${name}();\n/// \`\`\`\npub fn ${name}() -> u8 {\n${body}\n}\n`;
    const tests = (feature) =>
      `#[test]\n#[should_panic]\nfn stops() { panic!() }\n#[test]\n#[cfg(any(\nfeature = "a",\n${feature}\n))]\nfn rare() {}\n#[test]\n#[cfg(not(windows))]\nfn rare() {}\n`;
    const lib = (sum, condition = "", feature = "windows") =>
      `mod one;\npub use one::one;\n${condition}${documented("add", sum)}${tests(feature)}`;
    const repo = project({
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
      "src/lib.rs": lib("1"),
      "src/one.rs": documented("one", "1"),
    });
    const steps = new Set();
    const onProgress = ({ doing }) => doing?.startsWith("running") && steps.add(doing);
    const judge = (text) =>
      repo.write({ "src/lib.rs": text }).judge({ only: ["tests"], cache: false, onProgress });
    expect([(await judge(lib("2"))).row("tests").result, steps.size]).toEqual(["PASS", 1]);
    for (const text of [lib("2", "#[cfg(any())]\n"), lib("2").replace("not(windows)", "windows")]) {
      steps.clear();
      await judge(text);
      expect(steps.size).toBe(2);
    }
  },
);

testWith("cargo")("tests that a macro writes make the base run only if a macro changes", async () => {
  const lib = (fare, unit) =>
    `macro_rules! unit {\n    () => { ${unit} };\n}\nmod cases;\npub fn fare() -> u8 {\n    ${fare} * unit!()\n}\n`;
  const repo = project({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
    "src/lib.rs": lib(1, 1),
    "src/cases.rs":
      "macro_rules! case {\n    ($name:ident) => { #[test] fn $name() { assert!(crate::fare() > 0); } };\n}\ncase!(by_day);\n",
  });
  const runsFor = async (text) => {
    const steps = new Set();
    const onProgress = ({ doing }) => doing?.startsWith("running") && steps.add(doing);
    await repo.write({ "src/lib.rs": text }).judge({ only: ["tests"], cache: false, onProgress });
    return steps.size;
  };
  expect([await runsFor(lib(2, 1)), await runsFor(lib(1, 2))]).toEqual([1, 2]);
});
