import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { withDatabase } from "../../../src/state/ledger/database.ts";
import { withLedger } from "../../../src/state/ledger/ledger.ts";
import { readStats } from "../../../src/state/ledger/stats.ts";
import { modelServer, responses } from "../../support/model-server.js";
import { Project, project, tempDir } from "../../support/project.js";

const STUB = 'export function refund() {\n  throw new Error("Not implemented");\n}\n';
const DONE = "export function refund() {\n  return 1;\n}\n";

const stateOf = (repo) => ({ stateDir: repo.path(".git/proofmark") });
const entries = (repo) => withLedger(stateOf(repo), (ledger) => ledger.list());
const outcomes = async (repo) => (await entries(repo)).map(({ outcome }) => outcome);
const scan = (repo, options) => repo.judge({ only: ["stubs"], ...options });

async function withStub() {
  const repo = project({ "a.js": "export const a = 1;\n" }).write({ "refund.js": STUB, "a.js": DONE });
  await scan(repo);
  return repo;
}

test("a fix accepts a finding, and its return makes it pending under the same number", async () => {
  const repo = await withStub();
  await scan(repo.write({ "refund.js": DONE }));
  expect(await entries(repo)).toMatchObject([
    { number: 1, outcome: "accepted", fixed: true, branch: "main" },
  ]);
  await scan(repo.write({ "refund.js": STUB }));
  expect(await entries(repo)).toMatchObject([{ number: 1, outcome: "pending" }]);
  await scan(repo.write({ "refund.js": null }));
  expect(await outcomes(repo)).toEqual(["accepted"]);
});

test("reverting the whole change settles its findings", async () => {
  const repo = await withStub();
  await scan(repo.write({ "refund.js": null, "a.js": "export const a = 1;\n" }));
  expect(await outcomes(repo)).toEqual(["accepted"]);
});

test("a run that did not look, or is another branch's, accepts nothing", async () => {
  const repo = (await withStub()).write({ "refund.js": DONE });
  await scan(repo, { only: ["syntax"] });
  await scan(repo, { only: undefined, job: "scan", settings: { gates: { stubs: "off" } } });
  await scan(repo, { paths: ["a.js"] });
  repo.git("switch", "--quiet", "--create", "other");
  await scan(repo);
  repo.git("switch", "--quiet", "main");
  repo.git("add", "--all");
  await scan(repo.write({ "refund.js": STUB }), { change: { kind: "staged" } });
  expect(await outcomes(repo)).toEqual(["pending"]);
});

test("a fault that was committed stays pending until its line is gone", async () => {
  const repo = (await withStub()).commit();
  const verdict = await scan(repo.write({ "refund.js": `${STUB}\nexport const b = 2;\n` }));
  expect([verdict.findings, await outcomes(repo)]).toEqual([[], ["pending"]]);
  await scan(repo.write({ "refund.js": DONE }));
  expect(await outcomes(repo)).toEqual(["accepted"]);
});

test("worktrees share one ledger, and a rejection outlasts later runs", async () => {
  const repo = await withStub();
  await withLedger(stateOf(repo), (ledger) => ledger.reject("F1", "INTENTIONAL", "Refunds are off"));
  const other = new Project(path.join(tempDir(), "other"));
  repo.git("worktree", "add", "--quiet", other.root);
  await scan(other.write({ "refund.js": STUB, "second.js": STUB }));
  await scan(repo.write({ "refund.js": DONE }));
  expect(await outcomes(repo)).toEqual(["rejected", "pending"]);
});

test("a damaged or empty ledger is set aside whole, and the run goes into a new one", async () => {
  const repo = await withStub();
  const file = repo.path(".git/proofmark/ledger.db");
  const whole = fs.readFileSync(file);
  const damages = [
    Buffer.from("not a database ".repeat(99)),
    Buffer.from(whole).fill(7, 4096),
    whole.subarray(0, 9000),
    Buffer.alloc(0),
  ];
  for (const damaged of damages) {
    fs.writeFileSync(file, damaged);
    const { notes, status } = await scan(repo);
    const [, aside] = /set aside as (.+?-\d+)\./.exec(notes.join(" "));
    expect(fs.readFileSync(aside).equals(damaged)).toBe(true);
    expect([status, await outcomes(repo)]).toEqual(["fail", ["pending"]]);
  }
});

test("a ledger that cannot be opened is a note on a verdict that still passes", async () => {
  const repo = project().write({ "a.js": DONE });
  fs.mkdirSync(repo.path(".git/proofmark/ledger.db"), { recursive: true });
  const { passed, notes } = await scan(repo);
  expect(passed).toBe(true);
  expect(notes.at(-1)).toMatch(/^This run was not recorded\. Cannot use the ledger/);
});

test("a clean review is recorded with its pass, its tokens and their price", async () => {
  const server = await modelServer(responses["openai-compatible"].reply(JSON.stringify({ findings: [] })));
  const price = { input: 1e6, output: 2e6 };
  const model = { provider: "openai-compatible", model: "small", baseUrl: server.baseUrl, price };
  const repo = project({ "proofmark.yaml": JSON.stringify({ models: { default: model } }) });
  const { review } = await repo.write({ "a.js": DONE }).judge({ only: ["review"], profile: "quick" });
  const cost = review.tokens.input + 2 * review.tokens.output;
  expect(cost).toBeGreaterThan(0);
  expect(await withDatabase(stateOf(repo), readStats)).toMatchObject({
    total: { runs: 1, cost },
    models: [{ name: "openai-compatible/small", passes: 1, clean: 1, cost }],
  });
});
