import { expect, test } from "vitest";
import { project } from "../../../support/project.js";
import { testWith } from "../../../support/tools.js";

/** These tools are too heavy to install for every run: `npx vitest run --mode live` runs them. */
const live = import.meta.env.MODE === "live" ? testWith : () => () => undefined;

async function mutated(engine, base, change) {
  const repo = project({ "proofmark.yaml": JSON.stringify({ mutation: { engine } }), ...base }).write(change);
  const verdict = await repo.judge({ only: ["mutation"] });
  const alive = verdict.findings.map(({ line, rule, original }) => [line, rule, original]);
  return { ...verdict.row("mutation"), alive };
}

const source = "const old = 1;\nconst isFree = (total) => total >= 50;\n";
const at = (line, from, to, status) => ({
  status,
  mutatorName: "Any",
  replacement: "true",
  location: { start: { line, column: from }, end: { line, column: to } },
});
const reporting = (script, ...mutants) =>
  mutated(
    { command: script },
    { "a.js": "const old = 1;\n", "report.json": JSON.stringify({ files: { "a.js": { source, mutants } } }) },
    { "a.js": source },
  );

test("a command's report counts for the changed lines only", async () => {
  const mutants = [at(1, 13, 14, "Survived"), at(2, 16, 38, "Killed"), at(2, 27, 38, "Survived")];
  expect(await reporting("cp report.json {report}", ...mutants)).toMatchObject({
    result: "WARN",
    alive: [[2, "survived", "total >= 50"]],
    mutants: { total: 2, killed: 1, survived: 1 },
  });
});

test.each([
  ["writes no report", "true", "ERROR"],
  ["fails", "cp report.json {report}; exit 1", "ERROR"],
  ["leaves a mutant pending", "cp report.json {report}", "PARTIAL"],
])("a command that %s is no pass", async (_, script, result) => {
  expect((await reporting(script, at(2, 27, 38, "Pending"))).result).toBe(result);
});

test("an engine for another language leaves a gap", async () => {
  expect(await mutated("mutmut", {}, { "a.js": source })).toMatchObject({ result: "PARTIAL" });
});

live("stryker")("Stryker finds an untested boundary", async () => {
  const check = 'require("node:assert").deepEqual([10, 100].map(require("./a.js")), [false, true]);\n';
  const { alive, reason } = await mutated(
    "stryker",
    { "package.json": JSON.stringify({ scripts: { test: "node check.js" } }), "check.js": check },
    { "a.js": "module.exports = (total) => total >= 50;\n" },
  );
  expect(alive, reason).toEqual([[1, "survived", "total >= 50"]]);
});

live("mutmut")("mutmut finds an untested boundary", async () => {
  const { alive, reason } = await mutated(
    "mutmut",
    {
      "pyproject.toml":
        '[tool.mutmut]\nsource_paths = ["src"]\n[tool.pytest.ini_options]\npythonpath = ["src"]\n',
      "tests/test_post.py":
        "from post import Post\n\ndef test_it():\n    assert [Post().fee(10), Post().fee(100)] == [5, 0]\n",
    },
    {
      "src/post.py":
        "class Post:\n    def fee(self, total):\n        if total >= 50:\n            return 0\n        return 5\n",
    },
  );
  expect(alive, reason).toEqual([[3, "survived", "if total >= 50:"]]);
});

live("cargo-mutants")("cargo-mutants finds an untested boundary", async () => {
  const tests = "#[test]\nfn it() {\n    assert!(free(100) && !free(10));\n}\n";
  const { alive, reason } = await mutated(
    "cargo-mutants",
    { "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n', "src/lib.rs": tests },
    { "src/lib.rs": `${tests}pub fn free(total: u32) -> bool {\n    total > 50\n}\n` },
  );
  expect(alive, reason).toEqual([[6, "survived", ">"]]);
});
