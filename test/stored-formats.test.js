// fixtures/stored-v1 is a project, and its .git/proofmark, as the first release left them.
// Never regenerate or edit it: a test that fails here has found a change that would break users' stored work.
import fs from "node:fs";
import { expect, test } from "vitest";
import {
  addNote,
  epicStatus,
  listFindings,
  rejectFinding,
  setEpicStatus,
  status,
  unblock,
  verify,
  verifyStage,
  verifyState,
} from "../src/index.ts";
import { rawClaim } from "./core/review/support.js";
import { project } from "./support/project.js";
import { scriptedModel } from "./support/scripted-model.js";

const RECEIPT =
  ".git/proofmark/receipts/earned/1a11a4f56c7cc52b76b4e78e6c3183c504f249dd/bd2f2620e184ec91.json";
const BRANCH = ".git/proofmark/branches/747354f83eb6b671";
const FEATURE = "specs/billing/ledger/.pipeline-state.json";
const EPIC = "specs/billing/.epic-state.json";

/** Fees and refunds are staged, and passed with a waiver each. The tax is not, and halted the review. */
function stored() {
  const repo = project({ "proofmark.yaml": "profile: quick\n" });
  for (const [from, to] of Object.entries({ project: ".", state: ".git/proofmark" })) {
    fs.cpSync(new URL(`fixtures/stored-v1/${from}`, import.meta.url), repo.path(to), { recursive: true });
  }
  repo.git("add", ".proofmark", "src/fee.js", "src/refund.js");
  return { repo, cwd: repo.root };
}

const reviewedBy = (repo, model, options) =>
  repo.judge({ only: ["stubs", "review"], settings: { models: { default: model.settings } }, ...options });

test("a receipt still covers its change", async () => {
  const { covered, chain } = await verify(stored());
  expect(covered).toBe(true);
  expect(chain).toMatchObject([{ predicate: { profile: "quick", waivers: ["9606d2f0", "ad40da65"] } }]);
});

test("the ledger keeps its findings, their numbers and what was decided", async () => {
  expect(await listFindings(stored())).toMatchObject([
    { number: 1, id: "9606d2f0", outcome: "rejected", reason: "INTENTIONAL", why: "Refunds are off" },
    { number: 2, id: "ad40da65", outcome: "rejected", evidence: { status: "PROOF_BY_TRACE" } },
    { number: 3, file: "src/tax.js", outcome: "pending" },
  ]);
});

test("a halt still holds, an open finding still blocks, and waivers still name their findings", async () => {
  const { repo, cwd } = stored();
  expect((await status({ cwd })).halted).toMatch(/3 versions/);
  await unblock({ cwd, why: "Go on" });
  const model = scriptedModel([{ reply: { findings: [rawClaim({ rule: "off-by-one" })] } }]);
  const { blocking, waived } = await reviewedBy(repo, model);
  expect(blocking).toMatchObject([{ file: "src/tax.js", issue: "The rate is wrong." }]);
  expect(waived.map(({ waiver }) => waiver).sort()).toEqual(["9606d2f0", "ad40da65"]);
  expect(model.tasks("recheck")).toEqual([]);
});

test("a feature and its epic keep their progress, also through a write", async () => {
  const { repo, cwd } = stored();
  const { updatedAt: _time, notes, ...kept } = JSON.parse(repo.read(FEATURE));
  await addNote({ cwd, feature: "ledger", note: "Later." });
  expect(JSON.parse(repo.read(FEATURE))).toMatchObject({ ...kept, notes: expect.stringContaining(notes) });
  expect(await verifyState({ cwd, feature: "ledger", stage: "prd" })).toMatchObject({
    verified: true,
    edited: [],
  });
  expect(await epicStatus({ cwd, epic: "billing" })).toMatchObject({
    features: [{ status: "in-progress" }, { name: "invoices", unmetDeps: ["ledger"] }],
    nextCommand: "proofmark feature next ledger --epic billing",
  });
});

const later = (text) => text.replace(/(version"?: ?|receipt:v|schemaVersion": )1/, "$12");
const versioned = (text) => text.replace("{", '{"schemaVersion": 2,');

test.each([
  [RECEIPT, later, verify],
  [`${BRANCH}/halt.json`, later, ({ cwd }) => unblock({ cwd, why: "Go on" })],
  [
    ".proofmark/waivers.yaml",
    later,
    ({ cwd }) => rejectFinding({ cwd, id: "F3", reason: "INTENTIONAL", why: "Yes" }),
  ],
  [FEATURE, versioned, ({ cwd }) => addNote({ cwd, feature: "ledger", note: "Later." })],
  [EPIC, versioned, ({ cwd }) => verifyStage({ cwd, feature: "billing", stage: "epic" })],
  ["specs/billing/epic-manifest.json", later, ({ cwd }) => setEpicStatus({ cwd, epic: "billing" }, "paused")],
])("%s from a newer release is refused by name, and left as it is", async (file, renew, use) => {
  const { repo, cwd } = stored();
  const text = renew(repo.read(file));
  repo.write({ [file]: text });
  const { message } = await use({ cwd }).catch((error) => error);
  expect(message).toContain(file);
  expect(message).toMatch(/newer Proofmark|only version that this Proofmark reads/);
  expect(repo.read(file)).toBe(text);
});

test("a newer release's open findings make the review an error, and are left as they are", async () => {
  const { repo, cwd } = stored();
  const file = `${BRANCH}/review.json`;
  const text = later(repo.read(file));
  await unblock({ cwd, why: "Go on" });
  const verdict = await reviewedBy(repo.write({ [file]: text }), scriptedModel());
  expect(verdict.row("review")).toMatchObject({ result: "ERROR", reason: expect.stringContaining("newer") });
  expect(repo.read(file)).toBe(text);
});
