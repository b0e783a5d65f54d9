import { expect, test } from "vitest";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { ADD, ADDS, BROKEN_ADD, calculator, check, HARMLESS, manifest, testFile } from "./support.js";

const configured = (settings) => ({ "proofmark.yaml": JSON.stringify({ test: settings }) });

test("a change to documentation alone is skipped", async () => {
  expect((await check(project(calculator()).write({ "README.md": "# Sums\n" }))).result).toBe("SKIP");
});

test("source that no suite covers is a gap", async () => {
  const row = await check(project(calculator()).write({ "tool.py": "x = 1\n" }));
  expect(row).toMatchObject({ result: "PARTIAL", reason: expect.stringContaining("covers tool.py") });
});

test.each([
  ["true", {}],
  ["node --test test/*.test.js", { "test/add.test.js": testFile(ADDS.replace("test(", "test.skip(")) }],
])("%s is no pass when it runs no test", async (script, files) => {
  const repo = project(calculator({ "package.json": manifest(script), ...files }));
  expect((await check(repo.write(HARMLESS))).result).toBe("ERROR");
});

test("a suite that cannot start on either side is quoted", async () => {
  const broken = {
    "package.json": manifest("node start.js"),
    "start.js": 'throw new Error("no plug-in");\n',
  };
  const row = await check(project(calculator(broken)).write(HARMLESS));
  expect(row).toMatchObject({
    result: "ERROR",
    reason: expect.stringContaining('It says: "Error: no plug-in"'),
  });
});

test("emptying the test script blocks", async () => {
  const row = await check(project(calculator()).write({ "package.json": manifest("true") }));
  expect(row.findings).toMatchObject([{ blocking: true, file: "package.json", line: 3 }]);
});

test.each([["node --test test/other.test.js"], ["node -e 0"], [undefined]])(
  "a failing test blocks though the script becomes %s",
  async (script) => {
    const repo = project(calculator({ "test/other.test.js": testFile('test("other", () => assert(add));') }));
    const row = await check(repo.write({ "package.json": manifest(script), "src/add.js": BROKEN_ADD }));
    expect(row.findings).toMatchObject([{ blocking: true, file: "test/add.test.js" }]);
  },
);

test("a script that calls no known runner cannot be swapped for one that passes", async () => {
  const repo = project(calculator({ "package.json": manifest("node test/add.test.js >/dev/null") }));
  const row = await check(repo.write({ "package.json": manifest("node -e 0"), "src/add.js": BROKEN_ADD }));
  expect(row).toMatchObject({
    result: "PARTIAL",
    reason: expect.stringContaining("the former script now fails"),
  });
});

test.each([
  ["PARTIAL", "true"],
  ["PASS", "yes"],
])("dropping a script that runs away is %s, where at the base it ran %s", async (result, before) => {
  const repo = project(calculator({ "package.json": manifest("sh check"), check: before }));
  const row = await check(repo.write({ "package.json": manifest("node --test"), check: "yes" }));
  expect(row.result).toBe(result);
});

test("an edit to the script that runs the same tests passes", async () => {
  expect((await check(project(calculator()).write({ "package.json": manifest("node --test") }))).result).toBe(
    "PASS",
  );
});

test("a script that never ends is an error that suspects watch mode", async () => {
  const row = await check(
    project(calculator(configured({ command: "sleep 100", timeout: 1 }))).write(HARMLESS),
  );
  expect(row).toMatchObject({ result: "ERROR", reason: expect.stringContaining("watch mode") });
});

test("a runner that is not installed is a gap with the install command", async () => {
  const row = await check(
    project(calculator({ "package.json": manifest("ts-mocha"), "yarn.lock": "" })).write(HARMLESS),
  );
  expect(row).toMatchObject({
    result: "PARTIAL",
    findings: [],
    reason: expect.stringContaining('"yarn install"'),
  });
});

test("a configured command runs in its folder, with its variables", async () => {
  const settings = {
    command: 'test "$MODE" = quick && node --test add.test.js',
    cwd: "test",
    env: { MODE: "quick" },
  };
  const row = await check(project(calculator(configured(settings))).write({ "src/add.js": BROKEN_ADD }));
  expect(row.findings).toMatchObject([{ rule: "introduced", file: "test/add.test.js", line: 4 }]);
});

test("a test file's name is never read by the shell", async () => {
  const file = "test/-rf $(x) it's.test.js";
  const repo = project(calculator({ "test/add.test.js": null, [file]: testFile(ADDS) }));
  expect((await check(repo.write({ "src/add.js": BROKEN_ADD }))).findings).toMatchObject([
    { rule: "introduced", file },
  ]);
});

const monorepo = (rootScript) => ({
  "package.json": manifest(rootScript, { workspaces: ["packages/*"] }),
  "packages/sum/package.json": manifest(undefined, { name: "sum" }),
  "packages/sum/index.js": ADD,
  "packages/app/package.json": manifest("node --test", { name: "app", dependencies: { sum: "*" } }),
  "packages/app/app.test.js": testFile(ADDS).replace("../src/add.js", "../sum/index.js"),
  "packages/apart/package.json": manifest("node --test", { name: "apart" }),
  "packages/apart/apart.test.js": 'require("node:test")("apart", () => {});\n',
});

test.each([
  ["npm test --workspaces --if-present", "1 test"],
  ["node --test", "1 test, 1 of 2 test files chosen"],
])("under a root script of %s, a dependent package's tests run once", async (script, summary) => {
  const row = await check(project(monorepo(script)).write({ "packages/sum/index.js": BROKEN_ADD }));
  expect(row).toMatchObject({
    summary,
    findings: [{ rule: "introduced", file: "packages/app/app.test.js" }],
  });
});

test("vitest runs once, through nested scripts, and past its --bail", async () => {
  const scripts = { pretest: "node -e 0", unit: "SUITE=unit vitest --watch --bail 1" };
  const repo = project({
    "package.json": manifest("npm run unit", { scripts }),
    "src/add.js": ADD,
    "add.test.mjs": `import { expect, test } from "vitest";
import { add } from "./src/add.js";
test("old", () => expect(process.env.SUITE).toBe("other"));
test("adds", () => expect(add(1, 2)).toBe(3));
`,
  }).install("vitest");
  expect((await check(repo.write({ "src/add.js": BROKEN_ADD }))).findings).toMatchObject([
    { rule: "introduced", file: "add.test.mjs", line: 4 },
    { rule: "pre-existing", line: 3, detail: expect.stringContaining("'unit'") },
  ]);
});

testWith("pytest")("pytest's new failure shows past a file that has never loaded", async () => {
  const repo = project({
    "api/pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-x"\n',
    "api/calc.py": "def add(a, b):\n    return a + b\n",
    "api/tests/test_absent.py": "import calc\nimport no_such_driver\n",
    "api/tests/test_calc.py":
      "from calc import add\n\n\nclass TestAdd:\n    def test_adds(self):\n        assert add(1, 2) == 3\n",
  });
  const row = await check(repo.write({ "api/calc.py": "def add(a, b):\n    return a - b\n" }));
  expect(row.findings).toMatchObject([
    {
      rule: "introduced",
      file: "api/tests/test_calc.py",
      line: 6,
      issue: expect.stringContaining('"TestAdd > test_adds"'),
    },
    { rule: "pre-existing", file: "api/tests/test_absent.py" },
  ]);
});
