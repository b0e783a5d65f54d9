import fs from "node:fs";
import { expect, test } from "vitest";
import { attemptProbe } from "../../../src/testing/probes/attempt.ts";
import { runProbe } from "../../../src/testing/probes/run.ts";
import { probeContext, SANDBOX, testConfined } from "../../support/probes.js";
import { project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const FEE = "export function fee(total) {\n  if (total >= 50) return 0;\n  return total.valueOf() && 5;\n}\n";
const QUOTED = { file: "fee.mjs", line: 2 };

const script = (body, failure) => ({
  files: { "probe.mjs": `import assert from "node:assert";\nimport { fee } from "./fee.mjs";\n${body}\n` },
  command: ["node", "probe.mjs"],
  failure,
});

for (const [title, probe, kind] of [
  ["a failed assertion reproduces", script("assert.equal(fee(50), 5)"), "reproduced"],
  ["a failure that no mutant changes reproduces", script("assert.ok(fee(50) === 7)"), "reproduced"],
  ["a failure that never calls the code proves nothing", script("assert.equal(1, 2)"), "inconclusive"],
  [
    "nor does it under a runner that prints times",
    {
      ...script('import test from "node:test";\ntest("fee", () => assert.fail())'),
      command: ["node", "--test", "probe.mjs"],
    },
    "inconclusive",
  ],
  ["the named failure reproduces", script("fee(null)", "Cannot read properties of null"), "reproduced"],
  ["a crash with a vague name proves nothing", script("fee(null)", "Error"), "inconclusive"],
  [
    "a failure to load proves nothing, even if named",
    script('import "./no.mjs"', "Cannot find"),
    "inconclusive",
  ],
  ["a pass that notices a break refutes", script("assert.equal(fee(50), 0)"), "refuted"],
  ["a pass that notices no break proves nothing", script("assert.ok(fee)"), "inconclusive"],
  ["a missing program proves nothing", { files: {}, command: ["no-such-program"] }, "inconclusive"],
]) {
  testConfined(title, async () => {
    const context = await probeContext(project({ "fee.mjs": FEE }));
    expect(await runProbe(probe, QUOTED, context)).toMatchObject({ kind });
  });
}

testConfined("a break that stops the file from loading refutes nothing", async () => {
  const fee = "const fees = 1 < 2 ? [5] : null;\nexport const fee = fees.length;\n";
  const context = await probeContext(project({ "fee.mjs": fee }));
  const result = await runProbe(script("assert.ok(true)"), { ...QUOTED, line: 1 }, context);
  expect(result.text).toContain("none of its checks fails");
});

testWith(SANDBOX, "pytest")("a pytest probe reproduces and refutes", async () => {
  const context = await probeContext(
    project({ "fee.py": "def fee(total):\n    return 0 if total >= 50 else 5\n" }),
  );
  const expecting = (amount) => {
    const files = {
      "test_probe.py": `from fee import fee\ndef test_fee():\n    assert fee(50) == ${amount}\n`,
    };
    return runProbe({ files, command: ["pytest", "-q"] }, { file: "fee.py", line: 2 }, context);
  };
  expect(await expecting(5)).toMatchObject({ kind: "reproduced" });
  expect(await expecting(0)).toMatchObject({ kind: "refuted" });
  const files = { "test_probe.py": "from fee import fee\ndef test_fee():\n    assert fee is None\n" };
  const blind = await runProbe({ files, command: ["pytest", "-q"] }, { file: "fee.py", line: 2 }, context);
  expect(blind.text).toContain("whatever the quoted code does");
});

testConfined("a probe can use a runner that is linked into node_modules", async () => {
  const context = await probeContext(project({ "fee.mjs": FEE }).install("vitest"));
  const files = {
    "probe.test.mjs": 'import { fee } from "./fee.mjs";\ntest("fee", () => expect(fee(50)).toBe(5));',
  };
  const result = await runProbe({ files, command: ["vitest", "run", "--globals"] }, QUOTED, context);
  expect(result).toMatchObject({ kind: "reproduced", text: expect.stringContaining("AssertionError") });
});

test("files that leave the workspace or overwrite the project's are refused", async () => {
  const outside = tempDir();
  const context = await probeContext(project({ "fee.mjs": FEE }).link("out", outside).commit());
  for (const file of ["../x", `${outside}/x`, "out/x", "out", "./fee.mjs", "fee.mjs/x", ".git/config", ""]) {
    const { text } = await runProbe({ files: { [file]: "" }, command: ["true"] }, QUOTED, context);
    expect(text, file).toContain("It was not run");
  }
  expect(fs.readdirSync(outside)).toEqual([]);
});

testWith(SANDBOX, "go")("a Go probe finds the standard library compiled", async () => {
  const context = await probeContext(
    project({ "go.mod": "module fee\n\ngo 1.19\n", "fee.go": "package fee\n" }),
  );
  const files = {
    "probe_test.go": 'package fee\nimport "testing"\nfunc TestFee(t *testing.T) { t.Error() }\n',
  };
  const script = 'go test -x 2>log; echo "stale: $(grep -c -e "-p testing " log)"; exit 1';
  const attempt = await attemptProbe({ files, command: ["sh", "-c", script] }, context);
  expect(attempt).toMatchObject({ kind: "failed", output: expect.stringContaining("stale: 0") });
});
