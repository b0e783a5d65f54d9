// What runs inside a project's own processes, from end to end. .ci/versions runs this with other versions of each.
import fs from "node:fs";
import { expect } from "vitest";
import { which } from "../../../src/platform/process/which.ts";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

/** Links one runner into a project: that in RUNNER_MODULES if it is there, or else the one on PATH. */
function install(repo, program) {
  const bin = fs.realpathSync(which(program, `${process.env.RUNNER_MODULES}/.bin`) ?? which(program));
  const [home] = bin.match(/^.*\/node_modules\/[^/]+/);
  repo.link(`node_modules/${program}`, home).link(`node_modules/.bin/${program}`, bin);
}

const javascript = (test, body) => ({
  files: {
    "package.json": JSON.stringify({ scripts: { test } }),
    "test/fee.test.js": `const assert = require("node:assert");\n${body}\n`,
  },
  source: (condition) => ({ "fee.js": `exports.isFree = (total) => ${condition};\n` }),
  testFile: "test/fee.test.js",
});
const CHECK = 'assert.deepEqual([1, 99].map(require("../fee.js").isFree), [false, true])';
const IMPORTED = 'assert.deepEqual([1, 99].map((await import("../fee.js")).isFree), [false, true])';

const RUNNERS = {
  node: javascript("node --test", `require("node:test")("fee", () => ${CHECK});`),
  mocha: javascript("mocha", `it("fee", () => ${CHECK});`),
  tape: javascript(
    "tape test/*.js",
    `require("tape")("fee", (t) => { t.doesNotThrow(() => ${CHECK}); t.end(); });`,
  ),
  jest: javascript("jest", `test("fee", () => ${CHECK});`),
  vitest: {
    ...javascript("vitest --globals", `test("fee", async () => ${IMPORTED});`),
    source: (condition) => ({ "fee.js": `export const isFree = (total) => ${condition};\n` }),
  },
  pytest: {
    files: {
      "pytest.ini": "[pytest]\n",
      "test_fee.py":
        "from fee import is_free\n\ndef test_fee():\n    assert [is_free(1), is_free(99)] == [False, True]\n",
    },
    source: (condition) => ({ "fee.py": `def is_free(total):\n    return ${condition}\n` }),
    testFile: "test_fee.py",
  },
};

for (const [program, { files, source, testFile }] of Object.entries(RUNNERS)) {
  testWith(program)(`${program} reports a failure, and its workers tell a survivor from a kill`, async () => {
    const repo = project({
      ...files,
      ...source("total > 9"),
      ".gitignore": "node_modules\n",
      "proofmark.yaml": "mutation: { exhaustive: true }",
    });
    if (!["node", "pytest"].includes(program)) install(repo, program);
    const steps = [];
    const onProgress = ({ doing }) => steps.push(doing);
    const weak = await repo.write(source("total >= 50")).judge({ only: ["tests", "mutation"], onProgress });
    const said = JSON.stringify(weak.gates.filter(({ result }) => result !== "SKIP"));
    expect(weak.row("tests").result, said).toBe("PASS");
    expect(
      weak.of("mutation").map(({ rule, replacement }) => [rule, replacement]),
      said,
    ).toContainEqual(["survived", "total > 50"]);
    expect(weak.row("mutation").mutants.killed).toBeGreaterThan(0);
    expect(steps.join(), "the slow strategy was needed").not.toContain("without mutants");

    const broken = await repo.write(source("total < 0")).judge({ only: ["tests"] });
    expect(broken.blocking).toMatchObject([{ rule: "introduced", file: testFile }]);
  });
}
