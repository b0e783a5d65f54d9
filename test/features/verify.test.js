import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { verifyStage } from "../../src/features/verify/verify.ts";
import { checkoutRoot, project, tempDir } from "../support/project.js";

const item = (id, description, more) => ({
  ...{ id, type: "feature", priority: 1, title: "Export", description },
  ...{ acceptanceCriteria: ["A comma is quoted"], status: "pending", ...more },
});
const backlog = (...items) => ({ "backlog.json": JSON.stringify({ items }, null, 2) });
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`specs/${folder}/${name}`, text]));
const complete = { status: "complete", version: 1 };
const ids = ["forge-1-prd", "forge-2-tech", "forge-3-specs", "forge-4-backlog", "forge-5-loop"];
const PRD = "# Export\n\n- REQ-CSV-01: Commas are **quoted**.\n- REQ-CSV-02: Exports are fast.\n";
const SOUND = {
  ".pipeline-state.json": JSON.stringify({ stages: Object.fromEntries(ids.map((id) => [id, complete])) }),
  "PRD.md": PRD,
  "tech-spec.md": "Rows are streamed to R2 (REQ-CSV-02).\n",
  "01-writer.md": "Covers REQ-CSV-01 and REQ-CSV-02.\n",
  "TRACEABILITY.md": "| REQ-CSV-01..02 | 01-writer.md |\n",
  ...backlog(item("001", "All of it", { specReferences: ["specs/export/01-writer.md#rules"] })),
};
const template = fs.readFileSync(path.join(checkoutRoot, "templates/tech.md"), "utf8");

const featureWith = (settings = {}) =>
  project({ ...under("export", SOUND), "proofmark.yaml": JSON.stringify(settings) });
const verify = (repo, stage, feature = "export") => verifyStage({ cwd: repo.root, feature, stage });
const recorded = (repo, token) =>
  JSON.parse(repo.read("specs/export/.pipeline-state.json")).stages[`forge-verify-${token}`];

function replying(reply) {
  const script = path.join(tempDir(), "model.cjs");
  fs.writeFileSync(script, `require("fs").readFileSync(0); console.log(${JSON.stringify(reply)});`);
  return { models: { default: { provider: "command", command: [process.execPath, script] } } };
}
const claim = (more) => ({
  file: "PRD.md",
  quote: "Exports are fast",
  kind: "gap",
  issue: "How fast?",
  ...more,
});
const claiming = (...findings) => replying(JSON.stringify({ findings }));

const shared = featureWith({ features: { gitCommitAfterStage: false } });

test("with no model, sound documents pass, and the result and the report say what that is worth", async () => {
  const result = await verify(shared.write(under("export", SOUND)), "backlog");
  expect(result).toMatchObject({ status: "pass", findings: [], review: { status: "not-run" } });
  expect(shared.read(result.report)).toContain("Only the mechanical checks ran");
  expect(recorded(shared, "backlog")).toMatchObject({ status: "passed", verifiedStageVersion: 1 });
});

test.each([
  ["tech", "is missing", { "tech-spec.md": null }],
  ["tech", "only the template", { "tech-spec.md": template }],
  ["tech", "is not filled in", { "tech-spec.md": `${template}\nRows are streamed out.` }],
  ["prd", "no numbered requirements", { "PRD.md": "Make exports work well." }],
  ["prd", "already taken, on line 4", { "PRD.md": `${PRD}- REQ-CSV-02: Dates are ISO.\n` }],
  ["tech", "REQ-CSV-09 is not a requirement", { "tech-spec.md": "This meets REQ-CSV-09." }],
  ["specs", "No spec covers REQ-CSV-03", { "PRD.md": `${PRD}- REQ-CSV-03: Dates are ISO.\n` }],
  ["specs", "no spec 02-gone.md", { "TRACEABILITY.md": "| REQ-CSV-01..02 | 02-gone.md |" }],
  ["backlog", "No backlog item carries REQ-CSV-02", backlog(item("001", "REQ-CSV-01"))],
  ["backlog", "cycle", backlog(item("001", "REQ-CSV-01..02", { dependsOn: ["001"] }))],
  ["backlog", "depends on 007", backlog(item("001", "REQ-CSV-01..02", { dependsOn: ["007"] }))],
  ["backlog", "does not exist", backlog(item("001", "REQ-CSV-01..02", { specReferences: ["9.md"] }))],
  ["impl", "Item 001 is pending", {}],
  ["impl", "has no commit", backlog(item("001", "REQ-CSV-01..02", { status: "done" }))],
])("%s is blocked, saying %j", async (stage, words, files) => {
  const { status, findings } = await verify(shared.write(under("export", { ...SOUND, ...files })), stage);
  expect([status, recorded(shared, stage).status]).toEqual(["fail", "findings-reported"]);
  expect(findings[0].issue).toContain(words);
});

test("an item's commit counts once a receipt covers it, and its code can be quoted", async () => {
  const repo = featureWith({
    ...claiming(claim({ file: "notes.txt", quote: "Commas", kind: "improvement" })),
    gates: { review: "off" },
  });
  repo.write(under("export", backlog(item("001", "REQ-CSV-01..02", { status: "done" })))).commit();
  repo.write({ "notes.txt": "Commas are quoted.\n" }).commit("Export\n\nBacklog-Item: export/001");
  const ref = repo.git("rev-parse", "HEAD^");
  repo.write({ "later.txt": "Later.\n" }).commit();
  expect((await verify(repo, "impl")).findings[0].issue).toContain("No receipt covers item 001");
  await repo.judge({ change: { kind: "base", ref } });
  expect(await verify(repo, "impl")).toMatchObject({
    status: "pass",
    findings: [
      { kind: "improvement", issue: expect.stringContaining("Nothing shows criterion 001.1") },
      { file: "notes.txt" },
    ],
  });
});

test("a claim is put on the line that it quotes, or discarded, and its text stays text", async () => {
  const issue = "<img src=x>\n# Passed [a](b)";
  const repo = featureWith(
    claiming(claim({ quote: "Commas are quoted", issue }), claim({ quote: "Made up" })),
  );
  const result = await verify(repo, "prd");
  expect(result).toMatchObject({ status: "fail", findings: [{ file: "specs/export/PRD.md", line: 3 }] });
  expect(result.review.discarded).toMatchObject([{ quote: "Made up" }]);
  expect(repo.read(result.report)).toContain(String.raw`\<img src=x\> \# Passed \[a\](b)`);
});

test.each([
  ["a model that gives no answer", replying("Looks good!")],
  ["a claim of an unknown kind", claiming(claim({ kind: "blocker" }))],
  ["no model where a review is required", { review: { required: true } }],
  ["no model under the strict profile", { profile: "strict" }],
  [
    "a refused self-review",
    { review: { required: "independent" }, models: { default: { provider: "agent" } } },
  ],
])("%s is an error, and nothing is recorded", async (_, settings) => {
  const repo = featureWith(settings);
  expect([(await verify(repo, "prd")).status, recorded(repo, "prd")]).toEqual(["error", undefined]);
});

test("the user's own agent reviews between two runs", () => {
  const repo = featureWith({ models: { default: { provider: "agent" } } });
  const cli = (args, input) => repo.cli(args, { env: { CI: "" }, input });
  expect(cli(["feature", "verify", "export", "tech"]).code).toBe(4);
  const [{ id, prompt }] = JSON.parse(cli(["task", "next", "--json"]).stdout).tasks;
  expect(prompt).toContain("Rows are streamed");
  expect(cli(["task", "submit", id], '{"findings": []}').code).toBe(0);
  expect(cli(["feature", "verify", "export", "tech"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("self-review"),
  });
});

test("an epic's member may consume only what another exposes, and the result is committed", async () => {
  const repo = featureWith();
  const member = (name, more) => ({ name, charter: name, dependsOn: [], exposes: [], consumes: [], ...more });
  const user = member("invoices", {
    dependsOn: ["ledger"],
    consumes: [{ from: "ledger", name: "post", summary: "" }],
  });
  const epic = (exposes) => {
    const features = [member("ledger", { exposes }), user];
    const manifest = { schemaVersion: 1, revision: 2, description: "", status: "active", features };
    const files = { "epic-manifest.json": JSON.stringify(manifest), "EPIC.md": "Invoices use the ledger." };
    return verify(repo.write(under("billing", files)), "epic", "billing");
  };
  expect((await epic([])).findings).toMatchObject([{ kind: "error" }]);
  expect((await epic([{ name: "post", kind: "function", summary: "" }])).status).toBe("pass");
  expect(JSON.parse(repo.read("specs/billing/.epic-state.json")).stages).toMatchObject({
    "forge-verify-epic": {
      status: "passed",
      verifiedStageVersion: 2,
    },
  });
  expect(repo.git("status", "--porcelain", "specs/billing")).toBe("");
});

test("status tells a pass that no model read from one that was reviewed", async () => {
  const repo = featureWith();
  const status = () => repo.cli(["feature", "status"]).stdout;
  await verify(repo, "prd");
  expect(status()).toMatch(/^export +unreviewed.*no model read it/ms);
  await verify(repo.write({ "proofmark.yaml": JSON.stringify(claiming()) }).commit(), "prd");
  expect(status()).toMatch(/^export +verified/m);
});
