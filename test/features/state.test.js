import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { openProject } from "../../src/features/project.ts";
import { writeVerification } from "../../src/features/record/verification.ts";
import {
  addArtifacts,
  addNote,
  checkEpicBase,
  completeStage,
  discoverFeature,
  enterStage,
  newFeature,
  reconcileBranch,
  recordBranch,
  recordChangeRequest,
  recordDecision,
  recordVerification,
  skipStage,
  verifyState,
} from "../../src/index.ts";
import { project, tempDir } from "../support/project.js";

const STATE = "specs/export/.pipeline-state.json";
const item = {
  id: "001",
  type: "feature",
  priority: 1,
  title: "Rows",
  description: "",
  acceptanceCriteria: [],
  status: "pending",
};
const backlog = (changes) => JSON.stringify({ items: [{ ...item, ...changes }] });
const DOCUMENTS = {
  "specs/export/PRD.md": "# PRD\n",
  "specs/export/tech-spec.md": "# Tech\n",
  "specs/export/01-rows.md": "# Rows\n",
  "specs/export/TRACEABILITY.md": "# Trace\n",
  "specs/export/backlog.json": backlog({ status: "done" }),
  "docs/architecture/export/README.md": "# Export\n",
};

/** A new feature with every document written, and the stages in `complete` completed but not committed. */
async function started(...complete) {
  const repo = project({ "README.md": "# Shop\n" });
  await newFeature({ cwd: repo.root, name: "Export" });
  repo.write(DOCUMENTS);
  const at = (stage, more) => ({ cwd: repo.root, feature: "export", stage, ...more });
  for (const stage of complete) await completeStage(at(stage, { commit: false }));
  const state = () => JSON.parse(repo.read(STATE));
  const edit = (change) => repo.write({ [STATE]: JSON.stringify(change(state())) });
  return { repo, at, state, edit };
}

describe("a new feature", () => {
  test.each([
    ["User auth flow", "user-auth-flow"],
    [" Café  menu! ", "cafe-menu"],
    ["user's_2FA", "users-2fa"],
  ])("%j is named %s", async (name, feature) => {
    const repo = project();
    expect(await newFeature({ cwd: repo.root, name })).toMatchObject({ feature, branch: null });
    expect(repo.read("specs/AGENTS.md")).toContain("proofmark feature next");
  });

  test("a name that would have to be guessed, or is taken, is refused", async () => {
    const { repo } = await started();
    for (const name of ["../up", "a/b", "導出 csv", "!!", "x".repeat(300)]) {
      await expect(newFeature({ cwd: repo.root, name })).rejects.toThrow("cannot name a feature");
    }
    await expect(newFeature({ cwd: repo.root, name: "export" })).rejects.toThrow("exists already");
  });

  test("gets a branch on consent, and keeps the team's AGENTS.md", async () => {
    const repo = project({ "specs/AGENTS.md": "Ours\n" });
    await newFeature({ cwd: repo.root, name: "export", consent: async () => true });
    expect(repo.git("branch", "--show-current")).toBe("forge/export");
    expect([JSON.parse(repo.read(STATE)).branch, repo.read("specs/AGENTS.md")]).toEqual([
      "forge/export",
      "Ours\n",
    ]);
  });

  test("joins an epic's manifest, and then needs --epic if it has a namesake", async () => {
    const { repo, at } = await started();
    await expect(newFeature({ cwd: repo.root, name: "export", epic: "billing" })).rejects.toThrow(
      "There is no",
    );
    const manifest = {
      schemaVersion: 1,
      revision: 1,
      epic: "billing",
      description: "Bills",
      status: "active",
      narrativeDoc: "EPIC.md",
      features: [],
    };
    repo.write({ "specs/billing/epic-manifest.json": JSON.stringify(manifest) });
    await newFeature({ cwd: repo.root, name: "export", epic: "billing" });
    expect(JSON.parse(repo.read("specs/billing/epic-manifest.json"))).toMatchObject({
      revision: 2,
      features: [{ name: "export" }],
    });
    await expect(enterStage(at("prd"))).rejects.toThrow("ambiguous");

    await recordChangeRequest(
      at("prd", { epic: "billing", kind: "split", target: "export", rationale: "Big" }),
    );
    expect(
      JSON.parse(repo.read("specs/billing/export/.pipeline-state.json")).epicChangeRequests,
    ).toMatchObject([{ status: "open", blocksCurrent: false }]);
    const ofEpic = { cwd: repo.root, feature: "billing", stage: "epic", status: "passed" };
    await expect(recordVerification(ofEpic)).rejects.toThrow("fails its checks");
    repo.write({ "specs/billing/EPIC.md": "The one member is export.\n" });
    await recordVerification(ofEpic);
    expect(
      JSON.parse(repo.read("specs/billing/.epic-state.json")).stages["forge-verify-epic"]
        .verifiedStageVersion,
    ).toBe(2);
  });
});

describe("stages", () => {
  test("a prerequisite is waived only by force, with a warning", async () => {
    const { at } = await started();
    await expect(enterStage(at("tech"))).rejects.toThrow("prd is pending");
    await expect(completeStage(at("tech"))).rejects.toThrow("prd is pending");
    expect((await enterStage(at("forge-2-tech", { force: true }))).warnings).toEqual([
      expect.stringContaining("prd is pending"),
    ]);
  });

  test("a complete stage is revised only after consent, and all that is built on it goes stale", async () => {
    const { at, state } = await started("prd", "tech", "specs", "backlog", "loop", "docs");
    await expect(completeStage(at("prd", { force: true }))).rejects.toThrow("complete already");
    await expect(enterStage(at("prd", { consent: async () => false }))).rejects.toThrow("is complete");
    await enterStage(at("prd", { consent: async () => true }));
    expect((await completeStage(at("prd", { commit: false }))).stale).toEqual([
      "tech",
      "specs",
      "backlog",
      "loop",
      "docs",
    ]);
    await completeStage(at("tech", { commit: false }));
    expect(state().stages["forge-2-tech"]).toMatchObject({
      version: 2,
      basedOnVersions: { "forge-1-prd": 2 },
    });
  });

  test("nothing completes without its artifacts, and only the docs can be skipped", async () => {
    const { repo, at, state } = await started("prd", "tech");
    repo.write({
      "specs/export/01-rows.md": null,
      "specs/export/TRACEABILITY.md": "",
      "specs/export/backlog.json": backlog(),
    });
    await expect(completeStage(at("specs", { force: true }))).rejects.toThrow(
      /TRACEABILITY.md, a numbered spec/,
    );
    await enterStage(at("loop", { force: true }));
    await expect(completeStage(at("loop"))).rejects.toThrow("1 item not done");
    await expect(skipStage(at("specs"))).rejects.toThrow("Only the docs");
    await skipStage(at("docs", { commit: false }));
    expect(state().stages["forge-6-docs"].status).toBe("skipped");
  });

  test("a pass is not taken on anyone's word, even by force", async () => {
    const { at } = await started("prd");
    await expect(recordVerification(at("prd", { status: "passed", force: true }))).rejects.toThrow(
      "fails its checks",
    );
  });

  test("artifacts stay inside the feature, through links too", async () => {
    const { repo, at, state } = await started();
    repo
      .link("specs/export/out", tempDir())
      .link("specs/export/readme.md", "../../README.md")
      .link("specs/export/gone.md", "../../gone.md");
    for (const file of ["../other/PRD.md", repo.path("README.md"), "out/x.md", "readme.md", "gone.md", "."]) {
      await expect(addArtifacts(at("prd", { paths: [file] }))).rejects.toThrow("not a file inside");
    }
    await addArtifacts(at("prd", { paths: ["specs/export/PRD.md", "./PRD.md"] }));
    expect(state().stages["forge-1-prd"].artifacts).toEqual(["PRD.md"]);
  });
});

describe("the state file", () => {
  test.each([
    ['{"feature": "ex', "not valid JSON"],
    ["[]", "must be a mapping"],
    ['{"stages": {"forge-1-prd": {"status": "done"}}}', '"stages.forge-1-prd.status" must be one of'],
  ])("%s is refused, kept, and read as never verified", async (text, fault) => {
    const { repo, at } = await started();
    repo.write({ [STATE]: text });
    await expect(addNote(at("prd", { note: "Hello" }))).rejects.toThrow(fault);
    expect(repo.read(STATE)).toBe(text);
    expect(await verifyState(at("prd"))).toMatchObject({
      case: "never",
      warnings: [expect.stringContaining(STATE)],
    });
  });

  test("keeps other tools' keys and earlier notes, even saved as UTF-16", async () => {
    const { repo, at, state } = await started("prd");
    const theirs = { ...state(), team: [1], notes: "First" };
    theirs.stages["forge-verify-prd"] = { status: "odd", by: "them" };
    repo.write({ [STATE]: Buffer.from(`\uFEFF${JSON.stringify(theirs)}`, "utf16le") });
    expect(await verifyState(at("prd"))).toMatchObject({
      case: "never",
      warnings: [expect.stringContaining("odd")],
    });
    await addNote(at("prd", { note: "Second" }));
    await recordVerification(at("prd", { status: "skipped", commit: false }));
    expect(state()).toMatchObject({
      team: [1],
      notes: "First\nSecond",
      stages: { "forge-verify-prd": { by: "them" } },
    });
  });

  test("loses none of the decisions recorded at once", async () => {
    const { repo, at, state } = await started();
    const record = (question) =>
      once(repo.start(["feature", "state-decision", "--feature", "export", "--question", question]), "exit");
    await Promise.all(["A?", "B?", "C?", "D?"].map(record));
    await recordDecision(at("prd", { question: "B?", status: "addressed" }));
    expect(
      state()
        .deferredDecisions.map(({ question, status }) => question + status)
        .sort(),
    ).toEqual(["A?open", "B?addressed", "C?open", "D?open"]);
  });
});

describe("an edit after verification", () => {
  test("is noticed, unless it is to line ends or the loop's progress", async () => {
    const { repo, at } = await started("prd", "tech", "specs", "backlog");
    const stages = ["prd", "specs", "backlog"];
    for (const stage of stages) await writeVerification(at(stage, { status: "passed", commit: false }));
    const edited = () => Promise.all(stages.map(async (stage) => (await verifyState(at(stage))).edited));
    repo.write({
      "specs/export/PRD.md": "# PRD\r\n",
      "specs/export/backlog.json": backlog({ status: "blocked", blockedReason: "No" }),
    });
    expect(await edited()).toEqual([[], [], []]);
    repo.write({
      "specs/export/PRD.md": null,
      "specs/export/02-more.md": "# More\n",
      "specs/export/backlog.json": backlog({ title: "Columns" }),
    });
    expect(await edited()).toEqual([["PRD.md"], ["02-more.md"], ["backlog.json"]]);
  });

  test("is found in git where another tool verified, even if its commit is lost", async () => {
    const { repo, at, edit } = await started("prd");
    edit((state) => ({
      ...state,
      stages: { ...state.stages, "forge-verify-prd": { status: "passed", commitHash: "a".repeat(40) } },
    })).commit();
    expect((await verifyState(at("prd"))).edited).toEqual([]);
    repo.write({ "specs/export/PRD.md": "# Changed\n" }).commit();
    expect(await verifyState(at("prd"))).toMatchObject({
      case: "passed",
      nextCommand: null,
      edited: ["PRD.md"],
    });
  });
});

describe("a stage's commits", () => {
  const complete = ["feature", "state-complete", "--feature", "export", "--stage", "prd"];

  test("pass Proofmark's hooks, and leave other staged work staged", async () => {
    const { repo } = await started();
    const base = repo.git("rev-parse", "HEAD");
    expect(repo.cli(["hooks", "install"]).code).toBe(0);
    repo.write({ "other.txt": "Mine\n" }).git("add", "other.txt");
    expect(repo.cli(complete)).toMatchObject({ code: 0 });
    expect(repo.git("log", "--name-only", "--format=", `${base}..`).split("\n")).toEqual([
      "specs/AGENTS.md",
      STATE,
      "specs/export/PRD.md",
    ]);
    expect(repo.git("status", "--short", "-uno")).toBe("A  other.txt");
    expect(repo.cli([...complete, "--commit-hash", "abc1234"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("40 digits"),
    });
  });

  test("can be made later if a hook refuses them", async () => {
    const { repo } = await started();
    repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho Not today >&2; exit 1\n" });
    expect(repo.cli(complete)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Not today.*state-commit/s),
    });
    expect(repo.git("status", "--short", "-uno")).toBe("");
    fs.rmSync(repo.path(".git/hooks/pre-commit"));
    expect(repo.cli(["feature", "state-commit", "--feature", "export"]).code).toBe(0);
    expect(repo.git("log", "-1", "--format=%s")).toBe("forge(export): complete prd v1");
  });
});

describe("branches", () => {
  test("a feature elsewhere is found, and switched to only with consent and nothing uncommitted", async () => {
    const { repo, at } = await started();
    repo.git("switch", "-qc", "a;b");
    repo.commit().git("switch", "-q", "main");
    expect((await discoverFeature(at())).candidates).toMatchObject([{ command: "git switch 'a;b'" }]);
    expect((await reconcileBranch(at())).action).toBe("not-resolved");
    const asked = at(undefined, { consent: async () => true });
    repo.write({ "draft.txt": "Mine\n" });
    expect((await discoverFeature(asked)).switchedTo).toBeNull();
    repo.write({ "draft.txt": null });
    expect((await discoverFeature(asked)).switchedTo).toBe("a;b");

    const clone = tempDir();
    repo.git("clone", "-q", "--branch=main", ".", clone);
    expect((await discoverFeature({ cwd: clone, feature: "export" })).candidates).toMatchObject([
      { command: "git switch --track 'origin/a;b'" },
    ]);
  });

  test("drift is warned of on the default branch, and a topic branch is adopted", async () => {
    const { repo, at, edit } = await started();
    const action = async () => (await reconcileBranch(at())).action;
    expect(await action()).toBe("none");
    await recordBranch(at("prd", { branch: "forge/export" }));
    expect(await action()).toBe("warn-drift");
    repo.git("switch", "-qc", "elsewhere");
    expect(await action()).toBe("adopt-current");
    await enterStage(at("prd"));
    expect([await action(), (await checkEpicBase(at())).action]).toEqual(["none", "none"]);
    edit((state) => ({ ...state, epic: "billing" }));
    expect((await checkEpicBase(at())).action).toBe("warn-detached-base");
  });
});

test("settings come from proofmark.yaml, else forge.config.json, and a fault names its place", async () => {
  const repo = project({
    "forge.config.json": '{"specsDir": "plans", "commitPrefix": "plan", "stack": "go"}',
    "proofmark.yaml": "# features\n",
  });
  const settings = async (files) => (await openProject(repo.write(files).root)).settings;
  expect(await settings({})).toMatchObject({ specsDir: "plans", branchPrefix: "forge/" });
  expect(await settings({ "proofmark.yaml": "features:\n  specsDir: ideas\n" })).toMatchObject({
    specsDir: "ideas",
    commitPrefix: "forge",
  });
  await expect(settings({ "proofmark.yaml": "features:\n  specDir: x\n" })).rejects.toThrow(
    'proofmark.yaml:2: unknown key "features.specDir"',
  );
  await expect(
    settings({ "proofmark.yaml": null, "forge.config.json": '{"specsDir": "../x"}' }),
  ).rejects.toThrow('forge.config.json: "specsDir" must be a folder inside');
});
