import { expect, test } from "vitest";
import { withWaiver } from "../../../src/config/waivers-file.ts";
import { rejectFinding } from "../../../src/index.ts";
import { rawClaim } from "../../core/review/support.js";
import { project } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";

const FILE = ".proofmark/waivers.yaml";
const fee = "export function lateFee(days) {\n  if (days > 30) return 10;\n  return 0;\n}\n";

test("a waived claim lets the cycles finish, teaches the reviewer, and reopens when its waiver goes", async () => {
  const model = scriptedModel([{ reply: { findings: [rawClaim()] } }]);
  const repo = project({ "proofmark.yaml": model.config({ profile: "strict" }) }).write({
    "src/fee.js": fee,
  });
  const review = () => repo.judge({ only: ["review"] });
  const [{ id, claims }] = (await review()).blocking;

  const waiver = { id, reason: "INTENTIONAL", why: "Day thirty is free", constraint: true };
  repo.write({ [FILE]: withWaiver("", { ...waiver, claims: claims.map(({ key }) => key) }) });
  expect(await review()).toMatchObject({ status: "pass", waived: [{ id }], review: { cleanCycles: 3 } });
  expect(model.tasks("review").at(-1).prompt).toContain("Day thirty is free");

  model.script([]);
  repo.write({ [FILE]: null });
  expect((await review()).blocking).toMatchObject([{ id }]);
});

test("a rejection outlasts a reviewer that renames the rule and quotes less of the line", async () => {
  const model = scriptedModel([{ reply: { findings: [rawClaim({ rule: "off-by-one" })] } }]);
  const repo = project({ "proofmark.yaml": model.config({ profile: "quick" }) }).write({ "src/fee.js": fee });
  const [{ id }] = (await repo.judge({ only: ["review"] })).blocking;
  await rejectFinding({ cwd: repo.root, id, reason: "INTENTIONAL", why: "Day thirty is free" });

  model.script([{ reply: { findings: [rawClaim({ rule: "boundary", quote: "days > 30" })] } }]);
  const again = await repo.judge({ only: ["review"], cache: false });
  expect(again).toMatchObject({ status: "pass", waived: [{ rule: "boundary", waiver: id }] });
});
