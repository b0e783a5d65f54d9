import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { project, tempDir } from "../../support/project.js";

// Shell is the quickest language to start, and has no fast path.
const FEE = 'fee() {\n  if [ "$1" -ge 50 ]; then\n    echo 0\n  else\n    echo 5\n  fi\n}\n';
const WEAK = '. ./fee.sh\n[ "$(fee 10)$(fee 100)" = 50 ] || exit 1\n';
const STRONG = `${WEAK}[ "$(fee 49)$(fee 50)" = 50 ] || exit 1\n`;

function shop(check, { settings = {}, files = { "fee.sh": FEE } } = {}) {
  const config = { test: { command: "sh tests/check.sh" }, ...settings };
  return project({ "proofmark.yaml": JSON.stringify(config), "tests/check.sh": check }).write(files);
}

async function judge(made, options = {}) {
  const verdict = await made.judge({ only: ["mutation"], ...options });
  return { ...verdict.row("mutation"), findings: verdict.of("mutation") };
}

/** Fails on the run with this number, counted in each workspace's own temporary folder. */
function failsOnRun(number) {
  return `echo >> "$TMPDIR/runs"\n[ $(wc -l < "$TMPDIR/runs") -ne ${number} ] || exit 1\n`;
}

describe("mutants", () => {
  test("an untested boundary survives, and is killed once it is tested", async () => {
    const made = shop(WEAK);
    const weak = await judge(made);
    expect(weak).toMatchObject({ result: "WARN", mutants: { survived: 1, uncovered: 0 } });
    const [{ line, column, original, ...finding }] = weak.findings;
    expect(finding).toMatchObject({ rule: "survived", severity: "P2", blocking: false });
    expect(FEE.split("\n")[line - 1].slice(column - 1)).toMatch(original);
    expect(made.read("fee.sh")).toBe(FEE);

    expect((await judge(made, { profile: "strict" })).result).toBe("FAIL");
    const strong = await judge(made.write({ "tests/check.sh": STRONG }));
    expect(strong).toMatchObject({ result: "PASS", mutants: { killed: strong.mutants.total } });
  });

  test("a weak spot in the old part of a changed line is a note, except under strict", async () => {
    const made = shop(WEAK).commit("Add the fee");
    const severitiesFor = async (condition, options) => {
      const text = FEE.replace('[ "$1" -ge 50 ]', condition);
      return (await judge(made.write({ "fee.sh": text }), options)).findings.map(({ severity }) => severity);
    };
    expect(await severitiesFor('  [ "$1" -ge 50 ]')).toEqual(["P3"]);
    expect(await severitiesFor('  [ "$1" -ge 50 ]', { profile: "strict" })).toEqual(["P2"]);
    expect(await severitiesFor('[ "$1" -gt 50 ]')).toEqual(["P2"]);
  });

  test("a file that no test loads is uncovered", async () => {
    const { findings } = await judge(shop("test -d tests\n"));
    expect(new Set(findings.map(({ rule }) => rule))).toEqual(new Set(["uncovered"]));
  });

  test("mutation.testCommand takes the suite's place, once it is committed", async () => {
    const test = { command: "sh tests/check.sh" };
    const made = shop(WEAK, { files: { "tests/unit.sh": STRONG } }).commit("Add unit tests");
    const config = JSON.stringify({ test, mutation: { testCommand: "sh tests/unit.sh" } });
    expect((await judge(made.write({ "proofmark.yaml": config, "fee.sh": FEE }))).result).toBe("WARN");
    made.write({ "fee.sh": null }).commit("Mutate against the unit tests");
    expect((await judge(made.write({ "fee.sh": FEE }))).result).toBe("PASS");
  });

  test("an excluded file is listed and left alone", async () => {
    const row = await judge(shop(WEAK, { settings: { mutation: { exclude: ["fee.sh"] } } }));
    expect(row).toMatchObject({ result: "SKIP", leftOut: [{ file: "fee.sh" }] });
  });

  test("a mutant that does not compile is no kill", async () => {
    const compiler = `grep -qF '[ "$1" -ge 50 ]' fee.sh || { echo "fee.c:2:3: error: no"; exit 1; }\n`;
    const row = await judge(shop(compiler + STRONG));
    expect(row.summary).toMatch("did not compile");
    expect(row.findings).toEqual([]);
  });

  test("a mutant that hangs is killed", async () => {
    const hang = '. ./fee.sh\n[ "$(fee 10)$(fee 100)" != 50 ] || [ "$(fee 50)" = 0 ] || sleep 600\n';
    expect((await judge(shop(hang + WEAK))).result).toBe("PASS");
  });

  test("tests that cannot run twice in one folder kill nothing by that", async () => {
    const { findings } = await judge(shop(`mkdir litter || exit 1\n${WEAK}`));
    expect(findings).toMatchObject([{ rule: "survived", line: 2 }]);
  });

  test("what a killed mutant leaves behind does not kill the next", async () => {
    const { findings } = await judge(
      shop(`mkdir litter || exit 1\n${WEAK}rmdir litter\n`, { settings: { mutation: { exhaustive: true } } }),
    );
    expect(findings).toContainEqual(expect.objectContaining({ rule: "survived", file: "fee.sh", line: 2 }));
  });

  test("a mutant is not tried twice on the same tree", async () => {
    const made = shop(STRONG);
    const steps = [];
    const onProgress = ({ doing = "" }) => steps.push(doing);
    const first = await judge(made, { onProgress });
    expect(steps.splice(0).join()).toContain("breaking");
    expect((await judge(made, { profile: "quick", onProgress })).mutants).toEqual(first.mutants);
    expect(steps.join()).not.toContain("breaking");
  });

  test("the report shows the broken line under the real one", () => {
    const { stdout } = shop(WEAK).cli(["run", "--only", "mutation"]);
    expect(stdout).toMatch(/> 2 │ +if \[ "\$1" -ge 50 \]; then\n +~ +│ +if \[ "\$1" -gt 50 \]; then/);
  });

  test("a dependent package's suite kills what the owner's lets live", async () => {
    const manifest = (name, dependencies) =>
      JSON.stringify({ name, dependencies, scripts: { test: "node --test" } });
    const check = (from, cases) =>
      `const assert = require("assert");\nconst fee = require("${from}");\nrequire("node:test")("fee", () => { ${cases} });\n`;
    const made = project({
      "proofmark.yaml": "mutation: { fast: false }\nworkspace: { install: false }\n",
      "fee/package.json": manifest("fee", {}),
      "fee/fee.test.js": check("./index.js", "assert.ok(fee(100));"),
      "app/package.json": manifest("app", { fee: "*" }),
      "app/app.test.js": check("../fee/index.js", "assert.deepEqual([49, 50].map(fee), [false, true]);"),
    }).write({ "fee/index.js": "module.exports = function isFree(total) {\n  return total >= 50;\n};\n" });
    const row = await judge(made);
    expect(row).toMatchObject({ result: "PASS", mutants: { survived: 0 } });
    expect(row.mutants.killed).toBeGreaterThan(0);
  });
});

test("a suite that tests, redgreen and mutation all need runs once on the head", async () => {
  const log = path.join(tempDir(), "runs");
  const made = project({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "proofmark.yaml": "mutation: { fast: false }\n",
    "fee.js": "module.exports = (total) => total > 50;\n",
  }).write({
    "fee.js": "module.exports = (total) => total >= 50;\n",
    "fee.test.js": `const fs = require("fs");
      const source = fs.readFileSync("fee.js", "utf8");
      require("node:test")("fee", () => require("assert").deepEqual([49, 50].map(require("./fee.js")), [false, true]));
      try { fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(source) + "\\n"); } catch {}`,
  });
  const verdict = await made.judge({ only: ["tests", "redgreen", "mutation"] });
  expect(["tests", "redgreen", "mutation"].map((gate) => verdict.row(gate).result)).toEqual([
    "PASS",
    "PASS",
    "PASS",
  ]);
  const sources = fs.readFileSync(log, "utf8").trim().split("\n").map(JSON.parse);
  // Only unconfined runs can write to the log. Mutation's controls run confined, and start from the shared run.
  expect(sources.filter((source) => source === made.read("fee.js"))).toHaveLength(1);
});

describe("what is never a pass", () => {
  const budget = { mutation: { budget: 0.5 } };
  test.each([
    ["a red suite", () => shop("exit 1\n"), "ERROR", /fails without any mutant/],
    [
      "a suite that reads the source's text",
      () => shop("[ $(wc -l < fee.sh) -eq 7 ]\n"),
      "ERROR",
      /a comment/,
    ],
    [
      "a flaky suite",
      () => shop(failsOnRun(2) + STRONG, { settings: { profile: "strict" } }),
      "ERROR",
      /flaky/,
    ],
    ["a suite that fails once", () => shop(failsOnRun(2) + STRONG), "ERROR", /flaky/],
    ["a suite that stops working", () => shop(breaksAfterAKill()), "ERROR", /flaky/],
    [
      "watch mode",
      () => shop("", { settings: { test: { command: "sleep 600", timeout: 0.3 } } }),
      "ERROR",
      /watch mode/,
    ],
    ["a missing runner", () => shop("no-such-runner\n"), "PARTIAL", /no-such-runner, which is not installed/],
    ["no suite", () => shop("", { settings: { test: {} } }), "PARTIAL", /No test suite covers fee.sh/],
    ["no tests", () => shop("", { settings: { test: { command: "true" } } }), "PARTIAL", /runs no test/],
    ["a spent budget", () => shop("sleep 600\n", { settings: budget }), "PARTIAL", /\d+ mutants left/],
    [
      "a spent budget under strict",
      () => shop("sleep 600\n", { settings: { ...budget, profile: "strict" } }),
      "ERROR",
      /budget/,
    ],
  ])("%s", async (_title, make, result, reason) => {
    expect(await judge(make())).toMatchObject({
      result,
      reason: expect.stringMatching(reason),
      findings: [],
    });
  });

  function breaksAfterAKill() {
    const mark = '"$TMPDIR/broken"';
    return `[ ! -e ${mark} ] || exit 1\n(${STRONG}) || { touch ${mark}; exit 1; }\n`;
  }

  test("tests that load the original by its path", async () => {
    const made = shop("");
    made.write({ "tests/check.sh": STRONG.replace("./fee.sh", made.path("fee.sh")) });
    expect(await judge(made)).toMatchObject({
      result: "ERROR",
      reason: expect.stringMatching("load the original"),
    });
  });

  test("tests that import a file and get another copy of it", async () => {
    const elsewhere = project({ "fee.js": "exports.isFree = () => true;\n" });
    const made = project({
      "proofmark.yaml": JSON.stringify({
        test: { command: "node -r ./tests/redirect.js tests/fee.test.js" },
      }),
      "tests/redirect.js": `require.cache[require("path").resolve("fee.js")] = { loaded: true, exports: require("${elsewhere.path("fee.js")}") };\n`,
      "tests/fee.test.js": 'require("assert").ok(require("../fee.js").isFree(50));\n',
    }).write({ "fee.js": "exports.isFree = function (total) {\n  return total >= 50;\n};\n" });
    expect(await judge(made)).toMatchObject({
      result: "ERROR",
      reason: expect.stringMatching("tests/fee.test.js imports it"),
    });
  });

  test("an old failure that the tests gate lets by is a gap", async () => {
    const tap = "echo 1..2; echo ok 1 - new; echo not ok 2 - old; exit 1\n";
    const verdict = await shop(tap).judge({ only: ["tests", "mutation"] });
    expect([verdict.status, verdict.row("mutation").result]).toEqual(["pass", "PARTIAL"]);
  });
});
