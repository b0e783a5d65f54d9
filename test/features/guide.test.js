import { expect, test } from "vitest";
import * as proofmark from "../../src/index.ts";
import { project } from "../support/project.js";

const { addMember, createEpic, epicStatus, featureNext, featureStatus, stageExit, updateMember } = proofmark;

const MANIFEST = "specs/shop/epic-manifest.json";
const STATE = "specs/post/.pipeline-state.json";
const complete = { status: "complete", version: 1 };
const withPrd = { "forge-1-prd": complete };
const state = (stages, more) => JSON.stringify({ pipelineStatus: "active", stages, ...more });

/** An epic in which `mail` depends on `bills`, and `bills` on `stock`. */
async function shop() {
  const repo = project();
  const member = (feature) => ({ cwd: repo.root, epic: "shop", feature });
  await createEpic(member());
  for (const [name, ...dependsOn] of [["stock"], ["bills", "stock"], ["mail", "bills"]]) {
    await addMember(member(name), { charter: `Look after ${name}.`, dependsOn });
    await proofmark.exposeContract(member(name), {
      name: `${name}Api`,
      kind: "module",
      summary: "Its door.",
    });
  }
  return { repo, member };
}

test("a member's brief has its charter and its direct dependencies' contracts, nothing transitive", async () => {
  const { member } = await shop();
  const { brief, warnings } = await featureNext(member("mail"));
  expect(brief).toMatch(/Look after mail.*mailApi.*billsApi.*REQ-AREA-01/s);
  expect(brief).not.toContain("stock");
  expect(warnings).toEqual(["mail depends on bills, which is not complete."]);
});

test("a faulty edit leaves the manifest as it was, and a sound one keeps unknown keys", async () => {
  const { repo, member } = await shop();
  const before = JSON.stringify({ ...JSON.parse(repo.read(MANIFEST)), team: "blue" });
  repo.write({ [MANIFEST]: before, [STATE]: state({}) });
  for (const [edit, fault] of [
    [() => updateMember(member("stock"), { dependsOn: ["mail"] }), "stock → mail → bills → stock"],
    [() => updateMember(member("stock"), { dependsOn: ["tax"] }), '"tax", which is not a member'],
    [() => addMember(member("stock"), { charter: "Again." }), "listed twice"],
    [() => addMember(member("../up"), { charter: "Out." }), "cannot name"],
    [() => proofmark.removeMember(member("bills")), '"mail" depends on "bills"'],
    [
      () => proofmark.consumeContract(member("mail"), { from: "stock", name: "x", summary: "" }),
      "does not expose",
    ],
    [() => addMember(member("post"), { charter: "Twin." }), "outside any epic"],
    [() => createEpic(member()), "already an epic"],
  ]) {
    await expect(edit()).rejects.toThrow(fault);
  }
  expect(repo.read(MANIFEST)).toBe(before);
  expect(await proofmark.removeMember(member("mail"))).toMatchObject({ revision: 8, team: "blue" });
});

test("an epic is written and verified, then hands on to its members until none is left", async () => {
  const { repo, member } = await shop();
  const next = () => featureNext({ cwd: repo.root, feature: "shop" });
  const build = (name, status) =>
    repo.write({
      [`specs/shop/${name}/.pipeline-state.json`]: state({
        "forge-5-loop": complete,
        "forge-verify-impl": { status },
      }),
    });
  expect(await next()).toMatchObject({ action: "write", stage: "epic" });
  repo.write({ "specs/shop/EPIC.md": "# Shop\n" });
  expect(await next()).toMatchObject({ action: "verify", stage: "epic" });
  repo.write({ "specs/shop/.epic-state.json": state({ "forge-verify-epic": { status: "passed" } }) });
  build("stock", "findings-reported");
  expect((await epicStatus(member())).actionable).toEqual(["stock"]);
  build("stock", "passed");
  expect(await next()).toMatchObject({ feature: "bills", stage: "prd" });
  for (const name of ["bills", "mail"]) build(name, "passed");
  expect(await next()).toMatchObject({
    command: null,
    brief: expect.stringContaining("next mail --epic shop"),
  });
});

test("members that change the same thing are not offered side by side", async () => {
  const { member } = await shop();
  await updateMember(member("mail"), { dependsOn: [] });
  for (const name of ["stock", "bills"])
    await updateMember(member(name), { dependsOn: [], mutatesShared: ["db"] });
  expect(await epicStatus(member())).toMatchObject({
    actionable: ["stock", "bills", "mail"],
    parallelEligible: ["stock", "mail"],
  });
});

test("a blocking request holds a member up until its command is run", async () => {
  const { repo, member } = await shop();
  const change = { kind: "split", target: "stock", rationale: "Too large.", blocksCurrent: true };
  await proofmark.recordChangeRequest({ ...member("stock"), ...change });
  const { command, brief } = await featureNext(member("stock"));
  expect(brief).toContain("Too large.");
  expect(repo.cli(command.split(" ").slice(1)).code).toBe(0);
  expect((await featureNext(member("stock"))).stage).toBe("prd");
});

test("a brief names the upstream artifacts, the notes and only the open decisions", async () => {
  const deferredDecisions = [
    { question: "Which carrier?", status: "open", targetStage: "forge-2-tech" },
    { question: "Which colour?", status: "addressed" },
  ];
  const stages = { ...withPrd, "forge-verify-prd": { status: "skipped" } };
  const repo = project({
    "specs/post/PRD.md": "# Post\n",
    [STATE]: state(stages, { notes: "Ask Finance.", deferredDecisions }),
  });
  const { brief } = await featureNext({ cwd: repo.root, feature: "post" });
  expect(brief).toMatch(
    /specs\/post\/PRD.md.*Ask Finance.*Decide now: Which carrier.*approve.*feature next post/s,
  );
  expect(brief).not.toContain("colour");
});

test("under autoVerify a stage's exit records the debt, but never over a result", async () => {
  const repo = project({ "forge.config.json": '{"autoVerify": true}', [STATE]: state(withPrd) });
  const exit = (owner) => stageExit({ cwd: repo.root, feature: "post", stage: "prd", owner });
  const recorded = () => JSON.parse(repo.read(STATE)).stages["forge-verify-prd"];
  expect(await exit("nested")).toMatchObject({
    directives: { runVerify: true },
    nextSteps: null,
    sentinel: null,
  });
  expect(recorded()).toMatchObject({ status: "auto-verify-pending", scheduledStageVersion: 1 });

  repo.write({ [STATE]: state({ ...withPrd, "forge-verify-prd": { status: "findings-reported" } }) });
  expect((await exit()).nextSteps).toMatch(/fix.*\n─ forge: end of stage ─$/s);
  expect(recorded()).toEqual({ status: "findings-reported" });
});

test("the dashboard names a torn file, and still shows the rest", () => {
  const repo = project({ [STATE]: state(withPrd), "specs/torn/.pipeline-state.json": "{" });
  const { stdout, stderr } = repo.cli(["feature", "status"]);
  expect(stdout).toMatch(/^post +complete.*verify prd$/m);
  expect(stderr).toContain("specs/torn/.pipeline-state.json: not valid JSON");
});

test("a requirement's path ends where the evidence does, whatever the backlog says", async () => {
  const item = (n) => ({
    ...{ id: `00${n}`, type: "feature", priority: 1, status: "done", acceptanceCriteria: [] },
    ...{ title: `Part ${n}`, description: `Meets REQ-POST-0${n}.` },
  });
  const repo = project({
    [STATE]: state(withPrd),
    "specs/post/PRD.md": [1, 2, 3, 4].map((n) => `- REQ-POST-0${n}: Does part ${n}.\n`).join(""),
    "specs/post/backlog.json": JSON.stringify({ items: [1, 2, 3].map(item) }),
  });
  expect((await repo.write({ "one.txt": "One\n" }).judge()).status).toBe("pass");
  repo.commit("One\n\nBacklog-Item: post/001");
  repo.write({ "two.js": "export const two = 2;\n" }).commit("Two\n\nBacklog-Item: post/002");
  const { requirements } = await featureStatus({ cwd: repo.root, feature: "post" });
  expect(requirements.map(({ missing }) => missing)).toEqual(["evidence", "receipt", "commit", "item"]);
});

test("next asks for a stale stage before it takes its files, and is not done while a requirement has no item", async () => {
  const passed = { status: "passed" };
  const later = { "forge-3-specs": complete, "forge-4-backlog": complete, "forge-5-loop": complete };
  const repo = project({
    "specs/post/PRD.md": "- REQ-POST-01: Post is free.\n",
    "specs/post/tech-spec.md": "There is one function.\n",
    [STATE]: state({
      ...withPrd,
      "forge-verify-prd": passed,
      "forge-2-tech": { status: "stale", version: 1 },
    }),
  });
  const next = () => proofmark.advanceFeature({ cwd: repo.root, feature: "post" });
  expect((await next()).brief).toContain("# Update the technical design");
  expect((await next()).stage).toBe("specs");
  const { stages } = JSON.parse(repo.read(STATE));
  repo.write({
    [STATE]: state({ ...stages, ...later, "forge-verify-impl": passed, "forge-6-docs": complete }),
  });
  expect(await next()).toMatchObject({
    action: "fix",
    brief: expect.stringContaining("No backlog item carries"),
  });
});
