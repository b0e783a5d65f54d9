import { expect, test } from "vitest";
import { readGateFile } from "../../src/config/code-forge.ts";
import { scheduleOf } from "../../src/core/review/cycles.ts";
import { project } from "../support/project.js";

const FILE = ".code-forge/gate.yaml";

test("every honoured key becomes a setting, and the others are named", () => {
  const text = `
test:
  command: [pytest, -q]
  timeout_seconds: 90
  env: { PYTHONPATH: src, DEBUG: 1 }
  cwd: api
  source_patterns: ["*.py"]
  mutation_skip_globs: ["gen/**"]
  mutation_include_globs: [gen/kept.py]
  retries: 2
non_ascii: strict
verify: { required_cycles: 2, other: true }
backends: { a: { type: api } }`;
  expect(readGateFile(FILE, text)).toEqual({
    settings: {
      test: {
        command: ["pytest", "-q"],
        timeout: 90,
        env: { PYTHONPATH: "src", DEBUG: "1" },
        cwd: "api",
        sources: ["*.py"],
      },
      mutation: { exclude: ["gen/**", "!gen/kept.py"] },
      unicode: { asciiOnly: true },
      review: { cycles: 2 },
    },
    unused: ["backends", "test.retries", "verify.other"],
  });
});

test("a wrong value is refused with its line", () => {
  expect(() => readGateFile(FILE, "test:\n  timeout_seconds: soon\n")).toThrow(
    `${FILE}:2: "test.timeout_seconds"`,
  );
});

test("required cycles raise a profile's own, and never lower them", () => {
  const cyclesOf = (profile, fewest) => scheduleOf(profile, ["a"], fewest).cycles;
  expect([cyclesOf("standard", 2), cyclesOf("strict", 2), cyclesOf("strict", 5)]).toEqual([2, 3, 5]);
});

test("the base's file judges a change that loosens it, unless there is a proofmark.yaml", async () => {
  const edit = { [FILE]: "outlet: x\n", "a.js": 'export const a = "caf\u00e9";\n' };
  const base = { [FILE]: "non_ascii: strict\noutlet: x\n" };
  const verdict = await project(base)
    .write(edit)
    .judge({ only: ["unicode", "integrity"] });
  expect(verdict.blocking.map(({ rule }) => rule).sort()).toEqual(["non-ascii", "proofmark-loosened"]);
  expect(verdict.notes.join()).toContain("does not use: outlet.");

  const superseded = project({ ...base, "proofmark.yaml": "version: 1\n" }).write(edit);
  expect((await superseded.judge({ only: ["unicode", "integrity"] })).findings).toEqual([]);
});

test("gate-check runs the file's command, for the files that it names", () => {
  const made = project({
    [FILE]: 'test: { command: [node, check.cjs], source_patterns: ["*.cjs"] }\n',
    "check.cjs": "process.exit(0);\n",
  });
  const rows = () => JSON.parse(made.cli(["gate-check", "--json"]).stdout).gates;
  made.write({ Makefile: "all:\n" });
  expect(rows()).toMatchObject([{ gate: "tests", result: "SKIP" }]);
  made.write({ "check.cjs": "process.exit(1);\n" });
  expect(rows()).toMatchObject([{ gate: "tests", result: "FAIL" }]);
});
