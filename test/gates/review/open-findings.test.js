import { expect, test } from "vitest";
import { rawClaim } from "../../core/review/support.js";
import { testConfined } from "../../support/probes.js";
import { project } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";

const fee = "export function lateFee(days) {\n  if (days > 30) return 10;\n  return 0;\n}\n";
const fixed = { kind: "recheck", reply: { fixed: true, evidence: "Day thirty is charged." } };

/** A blocked change, whose reviewer has since forgotten why. */
async function blocked() {
  const model = scriptedModel([{ reply: { findings: [rawClaim()] } }]);
  const repo = project({ "proofmark.yaml": model.config({ profile: "quick" }) }).write({ "src/fee.js": fee });
  const review = (options) => repo.judge({ only: ["review"], ...options });
  expect((await review()).status).toBe("fail");
  model.script([fixed]);
  return { model, repo, review };
}

test("documentation costs no call, and neither a comment nor --no-cache closes a finding", async () => {
  const { model, repo, review } = await blocked();
  repo.write({ "README.md": "Fees.\n" });
  expect(await review()).toMatchObject({ status: "fail", review: { calls: 0 } });
  repo.write({ "src/fee.js": `// Fixed.\n${fee}` });
  expect((await review({ cache: false })).blocking).toMatchObject([{ line: 3 }]);
  expect(model.tasks("recheck")).toEqual([]);
});

test("a fix in the working tree does not clear the fault that is staged", async () => {
  const { repo, review } = await blocked();
  repo.git("add", "-A");
  repo.write({ "src/fee.js": fee.replace("days >", "days >=") });
  expect(await review()).toMatchObject({ status: "pass", review: { accepted: [{ file: "src/fee.js" }] } });
  expect((await review({ change: { kind: "staged" }, cache: false })).status).toBe("fail");
});

test("undoing a fix reopens the finding, and the next edit is checked afresh", async () => {
  const { model, repo, review } = await blocked();
  repo.write({ "src/fee.js": fee.replace("days >", "days >=") });
  expect((await review()).status).toBe("pass");
  model.script([{ kind: "recheck", reply: { fixed: false, evidence: "Still free." } }]);
  for (const text of [`// Undone.\n${fee}`, fee.replace("return 0", "return 1")]) {
    repo.write({ "src/fee.js": text });
    expect((await review()).status).toBe("fail");
  }
});

test("a finding holds up no commit that lacks its code, and outlives one that has it", async () => {
  const { repo, review } = await blocked();
  repo.write({ "src/other.js": "export const other = 1;\n" }).git("add", "src/other.js");
  expect((await review({ change: { kind: "staged" } })).status).toBe("pass");
  repo.git("add", "-A");
  repo.git("commit", "-m", "Charge fees");
  repo.write({ "src/other.js": "export const other = 2;\n" });
  expect((await review()).status).toBe("fail");
  repo.git("rm", "src/fee.js");
  expect((await review()).status).toBe("pass");
});

testConfined("a probe decides the recheck, and the model only once the probe no longer loads", async () => {
  const text =
    'import assert from "node:assert";\nimport { lateFee } from "./src/fee.js";\nassert.equal(lateFee(30), 10);\n';
  const probe = { files: { "probe.js": text }, command: ["node", "probe.js"] };
  const model = scriptedModel([
    { reply: { findings: [rawClaim()] } },
    { kind: "verify", reply: { verdict: "confirmed", evidence: "Day thirty is free.", probe } },
  ]);
  const repo = project({
    "proofmark.yaml": model.config({ profile: "quick" }),
    "package.json": '{"type": "module"}',
  });
  const review = (code) => repo.write({ "src/fee.js": code }).judge({ only: ["review"] });
  expect((await review(fee)).blocking).toMatchObject([{ evidence: { status: "REPRODUCED" }, probe }]);

  model.script([fixed]);
  expect((await review(fee.replace("return 0", "return 1"))).status).toBe("fail");
  const { status, review: mended } = await review(fee.replace("days >", "days >="));
  expect([status, mended.accepted[0].reason]).toEqual(["pass", expect.stringContaining("probe")]);
  expect(model.tasks("recheck")).toEqual([]);

  expect((await review(fee)).status).toBe("fail");
  expect((await review(fee.replace("lateFee", "fee"))).status).toBe("pass");
  expect(model.tasks("recheck")).toHaveLength(1);
});
