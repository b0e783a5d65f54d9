import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { which } from "../../../src/platform/process/which.ts";
import { ADD, ADDS, BROKEN_ADD, calculator, check, manifest, testFile } from "../../gates/tests/support.js";
import { project } from "../../support/project.js";
import { runIn } from "../../support/runners.js";
import { testWith } from "../../support/tools.js";

const summaryOf = ({ tests }) =>
  tests.map(({ status, name, isStep }) => `${status} ${isStep ? "step " : ""}${name}`);
const scripted = (script, scripts, files) =>
  project(calculator({ "package.json": manifest(script, { scripts }), ...files }));
const COMPLAINS = "node -e 'console.log(`untidy`); process.exit(1)'";

/** A project that has the node_modules in which the runner on PATH is installed. */
function withRunner(runner, script, files) {
  const modules = fs.realpathSync(which(runner)).replace(/(?<=\/node_modules)\/.*/, "");
  return project({ ".gitignore": "node_modules\n", "package.json": manifest(script), ...files }).installFrom(
    modules,
  );
}

describe("the other steps of a script", () => {
  test("each has a result, and the runner runs past one that fails", async () => {
    const scripts = { pretest: "npm run style", style: COMPLAINS, "t:a": "node --test", "t:b": "node -e 0" };
    const run = await runIn(scripted("run-s t:*", scripts), {});
    expect(summaryOf(run)).toEqual(["passed adds", "failed step npm run style", "passed step node -e 0"]);
    expect(run).toMatchObject({
      crashed: false,
      tests: [{}, { message: expect.stringContaining("untidy") }, {}],
    });
  });

  test("one that newly fails blocks", async () => {
    const repo = scripted("node --test && node tidy.js", {}, { "tidy.js": "" });
    const row = await check(repo.write({ "tidy.js": "process.exit(1);\n" }));
    expect(row).toMatchObject({ result: "FAIL", summary: "1 test" });
    expect(row.findings[0].issue).toContain('The step "node tidy.js"');
  });

  test("one whose failure the script forgives is left alone", async () => {
    expect(summaryOf(await runIn(scripted(`(${COMPLAINS} || true) && node --test`), {}))).toEqual([
      "passed adds",
    ]);
  });

  test("no test runs after a failed build", async () => {
    const run = await runIn(scripted("npm run build && node --test", { build: COMPLAINS }), {});
    expect(run).toMatchObject({ crashed: true, tests: [] });
  });

  test("a check has no say in a run that stops at the first failure", async () => {
    const run = await runIn(scripted("npm run lint && node --test", { lint: COMPLAINS }), { bail: true });
    expect([run.crashed, summaryOf(run)]).toEqual([false, ["passed adds"]]);
  });

  test("an old complaint does not hide a command that gives only an exit code", async () => {
    const files = {
      "bin/xo": "#!/bin/sh\nexit 1\n",
      "try.js": 'process.exit(require("./src/add.js").add(1, 2) - 3);\n',
    };
    const row = await check(scripted("bin/xo && node try.js", {}, files).write({ "src/add.js": BROKEN_ADD }));
    expect(row.result).toBe("FAIL");
  });
});

test("tests get the variables that npm sets, and no NO_COLOR", async () => {
  const reads = `test("variables", () => {
    assert.match(process.env.npm_execpath, /npm/);
    assert.equal(process.env.npm_package_json, process.env.INIT_CWD + "/package.json");
    assert.equal(process.env.NO_COLOR, undefined);
  });`;
  const run = await runIn(project(calculator({ "test/add.test.js": testFile(reads) })), {});
  expect(summaryOf(run)).toEqual(["passed variables"]);
});

test("a task graph's builds run before each package's tests, which have results of their own", async () => {
  const repo = project({
    ".gitignore": "dist.js\n",
    "package.json": manifest("turbo run test", { workspaces: ["packages/*"] }),
    "turbo.json": '{ "tasks": { "test": { "dependsOn": ["^build"] } } }',
    "packages/sum/package.json": manifest(undefined, {
      name: "sum",
      scripts: { build: "cp add.js dist.js" },
    }),
    "packages/sum/add.js": ADD,
    "packages/app/package.json": manifest("node --test", { name: "app", dependencies: { sum: "*" } }),
    "packages/app/app.test.js": testFile(ADDS).replace("../src/add.js", "../sum/dist.js"),
  });
  const row = await check(repo.write({ "packages/sum/add.js": BROKEN_ADD }));
  expect(row).toMatchObject({
    summary: "1 test",
    findings: [{ rule: "introduced", file: "packages/app/app.test.js" }],
  });
});

const pythonCase = (body) =>
  `import os, sys, threading, unittest\nclass Case(unittest.TestCase):\n    def test_it(self):\n        ${body}\n`;
const inJavaScript = (runner, script) => (body) =>
  withRunner(runner, script, { "test/a.test.js": `it("it", () => { ${body} });\n` });

describe("our arguments are hidden", () => {
  for (const [runner, flag] of [
    ["jest", "--runInBand"],
    ["mocha", "--check-leaks"],
  ]) {
    testWith(runner)(`from ${runner}'s tests`, async () => {
      const body = `require("assert").equal([...process.argv.slice(2), process.env.NODE_OPTIONS].join(), "${flag},--no-warnings");`;
      const run = await runIn(
        inJavaScript(runner, `env NODE_OPTIONS=--no-warnings ${runner} ${flag}`)(body),
        {},
      );
      expect(summaryOf(run), run.tests[0]?.message).toEqual(["passed it"]);
    });
  }

  testWith("pytest")("from pytest's tests", async () => {
    const run = await runIn(project({ "test_a.py": pythonCase("assert sys.argv[1:] == []") }), {});
    expect(summaryOf(run), run.output).toEqual(["passed Case > test_it"]);
  });

  testWith("python3")("from unittest's tests", async () => {
    const run = await runIn(
      project({ "tests.py": pythonCase('assert sys.argv[0].endswith("-m unittest")') }),
      {},
    );
    expect(summaryOf(run), run.output).toEqual(["passed Case > test_it"]);
  });
});

describe.concurrent("a runner that lingers after its last test is ended", () => {
  const LINGERS = "setInterval(() => {}, 1000);";
  const THREAD = "threading.Thread(target=threading.Event().wait).start()";
  for (const [program, make, status] of [
    [
      "jest",
      () =>
        inJavaScript("jest", "jest && node -e 0")('require("net").createServer().listen(0, "127.0.0.1");'),
      "passed",
    ],
    ["mocha", () => inJavaScript("mocha", "mocha")(LINGERS), "passed"],
    [
      "tape",
      () =>
        withRunner("tape", "tape a.js", {
          "a.js": `require("tape")("it", (t) => { ${LINGERS} t.equal(process.argv.length, 3); t.end(); });`,
        }),
      "passed",
    ],
    [
      "node",
      () =>
        project(
          calculator({ "test/add.test.js": testFile(`test("it", () => { ${LINGERS} assert.fail(); });`) }),
        ),
      "failed",
    ],
    ["pytest", () => project({ "test_a.py": pythonCase(THREAD) }), "passed"],
    ["python3", () => project({ "tests.py": pythonCase(THREAD) }), "passed"],
  ]) {
    testWith(program)(`under ${program}, and its results stand`, async () => {
      const run = await runIn(make(), {});
      expect(run).toMatchObject({ end: "exited", crashed: false });
      expect(run.tests.map((result) => result.status)).toEqual(
        program === "jest" ? [status, "passed"] : [status],
      );
    });
  }
});

test("a node:test file that lingers behind a slower one is ended too", async () => {
  const files = {
    "package.json": manifest("node --test --test-concurrency=2"),
    "test/add.test.js": testFile('test("slow", () => new Promise((go) => setTimeout(go, 1000)));'),
    "test/leak.test.js": testFile('test("leaks", () => assert.fail(setInterval(() => {}, 1000)));'),
  };
  expect(summaryOf(await runIn(project(calculator(files)), {}))).toEqual(["passed slow", "failed leaks"]);
});

describe("an exit with code 0 before the report is complete is no success", () => {
  const GO = {
    "go.mod": "module fare\n\ngo 1.19\n",
    "fare.go": 'package fare\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n',
    "fare_test.go": 'package fare\n\nimport "testing"\n\nfunc TestDay(t *testing.T) {}\n',
  };
  const LATE =
    'test("it", async () => { await new Promise((go) => setTimeout(go, 300)); process.exit(0); });';
  for (const [program, make] of [
    ["jest", () => inJavaScript("jest", "jest -i")("process.exit(0);")],
    ["mocha", () => inJavaScript("mocha", "mocha")("process.exit(0);")],
    ["node", () => project(calculator({ "test/add.test.js": testFile(ADDS, LATE) }))],
    ["pytest", () => project({ "test_a.py": pythonCase("os._exit(0)") })],
    ["python3", () => project({ "tests.py": pythonCase("os._exit(0)") })],
    ["go", () => project(GO)],
  ]) {
    testWith(program)(`under ${program}`, async () => {
      const run = await runIn(make(), {});
      expect(run.crashed || run.tests.some(({ status }) => status === "broken"), run.output).toBe(true);
    });
  }

  test("a node:test file that exits as it loads is no test that ran", async () => {
    expect((await runIn(project(calculator({ "src/add.js": "process.exit(0);\n" })), {})).tests).toEqual([]);
  });
});

testWith("ava")("AVA gives each test's result, file and line", async () => {
  const file = (body) => `const test = require("ava");\n${body}\n`;
  const files = {
    "test/sums.js": file('test("adds", (t) => t.is(1, 2));\ntest.skip("later", () => {});'),
    "test/deep/other.test.js": file('test("other", (t) => t.pass());'),
  };
  const run = await runIn(withRunner("ava", "ava --fail-fast", files), {});
  expect(run.crashed).toBe(false);
  expect(run.tests.map(({ status, name, file, line }) => `${status} ${name} ${file}:${line}`).sort()).toEqual(
    ["failed adds test/sums.js:2", "passed other test/deep/other.test.js:2", "skipped later test/sums.js:3"],
  );
});
