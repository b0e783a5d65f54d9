import { expect, test } from "vitest";
import { isForAnotherSystem } from "../../../src/gates/mutation/other-systems.ts";
import { failsToCompile, isGreen } from "../../../src/gates/mutation/run-outcome.ts";
import { findUnprovenFiles } from "../../../src/gates/mutation/strategies/workers/index.ts";
import { mutableFiles } from "../../../src/gates/mutation/targets.ts";
import { TestOrder } from "../../../src/gates/mutation/test-order.ts";
import { parse } from "../../../src/languages/parse.ts";
import { decodeText, encodeLike } from "../../../src/platform/encoding.ts";
import { openStore } from "../../../src/platform/store.ts";
import { withoutCheckers } from "../../../src/testing/suites/checkers.ts";
import { planRun } from "../../../src/testing/suites/rewrite-script.ts";
import { tempDir } from "../../support/project.js";

test("linters leave a test script, and builds stay", () => {
  const scripts = {
    pretest: "npm run --silent lint && tsc",
    lint: "eslint . && prettier --check .",
    test: "standard && mocha",
    posttest: "npx npm@latest audit",
  };
  expect(withoutCheckers({ script: "npm run test", scripts })).toMatchObject({
    script: "npm run test",
    scripts: { pretest: "true && tsc", test: "true && mocha", posttest: "true" },
  });
});

test("a linter leaves a script that calls no known runner too", () => {
  const suite = withoutCheckers({ script: "npm run test", scripts: { test: "standard && node test.js" } });
  expect([...planRun(suite, "/plan", {}).files.values()].join()).toContain("true && node test.js");
});

test("a coverage threshold is no failure of the tests, but another crash is", () => {
  const run = { end: "exited", crashed: true, tests: [{ name: "adds", status: "passed" }] };
  const output = "ERROR: Coverage for lines (90%) does not meet global threshold (100%)";
  expect([isGreen({ ...run, output }), isGreen({ ...run, output: "Unhandled rejection" })]).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["src/fee.js", "/src/fee.js:2\n  a b\n    ^\n\nSyntaxError: Unexpected identifier", true],
  ["fee.py", 'E     File "fee.py", line 2\nE       a b\nE         ^\nE   SyntaxError: invalid syntax', true],
  ["fee.js", "/src/fee.js:2\n  a.b\n    ^\n\nTypeError: a is undefined", false],
  ["fee.js", "SyntaxError: Unexpected end of JSON input\n    at read (fee.js:2:3)", false],
])("%s with %j fails to compile: %s", (file, output, expected) => {
  expect(failsToCompile({ end: "exited", tests: [], output }, file)).toBe(expected);
});

test.each([
  ["CRLF and a mark", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("a mutant keeps a file's %s", (_title, save) => {
  const original = save("café > 1\n");
  expect(encodeLike(original, decodeText(original).replace(">", "<"))).toEqual(save("café < 1\n"));
});

test("the test that killed on a line is tried first in the next run, though the line has moved", async () => {
  const cache = openStore(tempDir(), "");
  const files = ["a", "b", "c", "fee"].map((name) => `${name}.test.js`);
  const run = { runners: ["mocha"], ms: 5000, tests: files.map((file) => ({ file, status: "passed" })) };
  const recall = (text) => {
    const context = { cache, head: { id: "" }, repository: { git: async () => "" } };
    const suite = { script: "mocha", dir: "." };
    return TestOrder.load({ context, suite, change: { files: [] }, texts: new Map([["fee.js", text]]) });
  };
  const first = await recall("one\ntwo\n");
  expect((await first.selectorFor(run))({ file: "fee.js", line: 1 })).toEqual([["fee.test.js"]]);
  first.record({ file: "fee.js", line: 1 }, { file: "b.test.js" });
  first.record({ file: "fee.js", line: 2 }, { file: "c.test.js" });
  await first.save();
  const select = await (await recall("zero\none\n")).selectorFor(run);
  expect(select({ file: "fee.js", line: 2 })).toEqual([["b.test.js"], ["c.test.js", "fee.test.js"]]);
});

// biome-ignore format: a table
test.each([
  ["a.py", 'if sys.platform == "win32":\n    SITE\n', true],
  ["a.py", 'if os.name != "nt":\n    pass\nelse:\n    SITE\n', true],
  ["a.py", 'if sys.platform.startswith("win"):\n    pass\nelif ready:\n    SITE\n', false],
  ["a.py", 'if not IS_WINDOWS:\n    SITE\n', false],
  ["a.js", 'if (ready && process.platform === "win32") SITE;', true],
  ["a.js", 'if (ready || process.platform === "win32") SITE;', false],
  ["a.js", "x = isWindows ? SITE : 1;", true],
  ["a.js", "if (isReady) SITE;", false],
  ["a.js", "function f() { if (!isWindows) { return; } SITE; }", true],
  ["a.js", "function f() { if (isWindows) return; SITE; }", false],
  ["a.js", 'switch (process.platform) { case "aix": case "win32": SITE; }', true],
  ["a.js", 'switch (process.platform) { case "linux": case "darwin": case "aix": SITE; }', false],
  ["a.go", 'package a\nfunc f() { switch runtime.GOOS { case "windows", "plan9": SITE() } }', true],
  ["a.go", 'package a\nfunc f() { if runtime.GOOS == "windows" { SITE() } }', true],
  ["a.rs", "fn f() { if cfg!(windows) { SITE(); } }", true],
  ["a.rs", "fn f() { if !cfg!(windows) { SITE(); } }", false],
])("in %s, %j is for another system: %s", (path, text, expected) => {
  const { root } = parse({ path, text, kind: "text", blob: text });
  expect(isForAnotherSystem(root, text.indexOf("SITE"), text.indexOf("SITE") + 4)).toBe(expected);
});

test("benchmarks and examples are listed and left alone, unless the configuration includes them", () => {
  const aside = ["benchmark/a.js", "pkg/benches/a.rs", "_examples/a.go", "src/a.bench.ts", "example.js"];
  const product = ["src/main/java/com/example/A.java", "src/workbench/a.js", "src/example.js"];
  const files = [...aside, ...product].map((path) => ({
    path,
    status: "added",
    hunks: [],
    after: { path, text: "\n", kind: "text", blob: path },
  }));
  const { leftOut } = mutableFiles({ files }, { include: [], exclude: [] });
  expect(leftOut).toEqual(aside.map((file) => ({ file, reason: "a benchmark or an example" })));
  expect(mutableFiles({ files }, { include: ["benchmark"], exclude: [] }).files).toEqual([files[0]]);
});

test("a file's survivors stand only once a mutant or a canary in it has made a test fail", async () => {
  const [FAILED, LIVED] = [{ kind: "killed", how: "failure" }, { kind: "survived" }];
  const mutants = ["proven.js", "proven.js", "weak.js", "deaf.js"].map((file, id) => ({ file, id }));
  const results = new Map([FAILED, LIVED, LIVED, LIVED].entries());
  const run = async ({ lines }) => ({
    results: new Map(
      lines
        .flat()
        .map(({ id, file, replacement }) => [
          id,
          file === "weak.js" && /throw/.test(replacement) ? FAILED : LIVED,
        ]),
    ),
  });
  expect(await findUnprovenFiles({ run }, { lines: [mutants] }, { results }, { reset() {} })).toEqual([
    "deaf.js",
  ]);
});
