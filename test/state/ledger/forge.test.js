import { expect, test } from "vitest";
import { withDatabase } from "../../../src/state/ledger/database.ts";
import { exportForge, importForge } from "../../../src/state/ledger/forge.ts";
import { parseForgeFile } from "../../../src/state/ledger/forge-file.ts";
import { Ledger } from "../../../src/state/ledger/ledger.ts";
import { saveFinding } from "../../../src/state/ledger/record.ts";
import { project, tempDir } from "../../support/project.js";

const finding = {
  id: "7d1c2b9e-11aa-4f03-8c55-90e4b7a3d2f6",
  file: "src/tax.js",
  line: -1,
  severity: "P2",
  description: "Arrondi erroné",
  outcome: "pending",
  reject_reason: null,
  from_a_later_release: { kept: true },
};
const run = { dynamic_gate_run: { gate: "R1", result: "pass" } };
const file = { version: 1, findings: [finding], runs: [run, run], note: "kept" };
const withFinding = (rest) => ({ ...file, findings: [{ ...finding, ...rest }] });

test("a file saved as UTF-16 goes in twice and comes out once, beside Proofmark's own findings", () => {
  const repo = project({ ".forge/findings.json": Buffer.from(`\uFEFF${JSON.stringify(file)}`, "utf16le") });
  const json = (args, input) => JSON.parse(repo.cli([...args, "--json"], { input }).stdout);
  expect(json(["findings", "import"])).toMatchObject({ added: 1 });
  expect(json(["findings", "export"])).toEqual(file);

  repo.write({ "a.js": 'export function a() {\n  throw new Error("Not implemented");\n}\n' }).cli(["scan"]);
  const exported = json(["findings", "export"]);
  expect(exported).toMatchObject({ findings: [finding, { file: "a.js" }], runs: [run, run] });
  expect(json(["findings", "import", "-"], JSON.stringify(exported))).toMatchObject({
    added: 0,
    unchanged: 2,
  });
  expect(json(["findings", "export"])).toEqual(exported);
  expect(json(["stats"]).total.runs).toBe(1);
});

test("a decision made here stands until the file's own changes", async () => {
  await withDatabase({ stateDir: tempDir() }, (db) => {
    importForge(db, file);
    new Ledger(db).reject("7d1c", "INTENTIONAL", "The law says so");
    importForge(db, withFinding({ line: 4 }));
    expect(exportForge(db)).toEqual(
      withFinding({ line: 4, outcome: "rejected", reject_reason: "INTENTIONAL" }),
    );
    importForge(db, withFinding({ outcome: "accepted" }));
    expect(exportForge(db)).toEqual(withFinding({ outcome: "accepted" }));
  });
});

test("a reason typed by hand is understood, and comes out as it was typed", async () => {
  const typed = withFinding({ outcome: "rejected", reject_reason: " Context missing." });
  await withDatabase({ stateDir: tempDir() }, (db) => {
    importForge(db, typed);
    expect([new Ledger(db).get("F1").reason, exportForge(db)]).toEqual(["CONTEXT_MISSING", typed]);
  });
});

test.each([
  ['{"version": 1,', /is not JSON/],
  [JSON.stringify(withFinding({ reject_reason: "BORED" })), /reject_reason: expected one of/],
  ["null", /is wrong at its top/],
  [JSON.stringify({ ...file, version: 2 }), /is of version 2/],
  [JSON.stringify(withFinding({ outcome: "maybe" })), /findings\[0\]\.outcome/],
  [JSON.stringify({ ...file, findings: [finding, finding] }), /two findings with the id/],
])("a wrong file is refused with the cause (%#)", (text, cause) => {
  expect(() => parseForgeFile(Buffer.from(text), "findings.json")).toThrow(cause);
});

test("a review's finding is exported with the number of its pass", async () => {
  const own = { id: "3f9a1c20", gate: "review", rule: "r", file: "a.js", passes: ["adversarial"] };
  await withDatabase({ stateDir: tempDir() }, (db) => {
    saveFinding(db, { kind: "finding", finding: own }, { at: "2026-01-01T00:00:00Z" });
    expect(exportForge(db).findings).toMatchObject([{ file: "a.js", pass: 3 }]);
  });
});
