import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { backlogProblems, nextItem } from "../../src/features/backlog.ts";
import { confirmItem } from "../../src/features/evidence/confirm.ts";
import {
  addMember,
  createEpic,
  featureNext,
  featureStatus,
  nextTasks,
  runLoop,
  setEpicStatus,
  submitTask,
  verify,
} from "../../src/index.ts";
import { project, tempDir } from "../support/project.js";

const BACKLOG = "specs/post/backlog.json";
const item = (id, rest) => ({
  ...{ id, type: "feature", priority: 1, title: `Task ${id}`, description: "" },
  ...{ acceptanceCriteria: ["It is there"], status: "pending", ...rest },
});

/** The suite names no tests, and so is judged by its exit code. */
const SETTINGS = { profile: "quick", test: { command: "sh -e test/all.sh" } };
const addTest = (id) => `if [ -e ${id}.json ]; then echo 'test -e ${id}.json' > test/${id}.test.sh; fi`;

/** `scripts` holds what the builder does for each item, and `calls()` lists what it was asked. */
function feature(items, scripts, config = {}, backlog = BACKLOG) {
  const log = path.join(tempDir(), "calls");
  const cases = Object.entries(scripts).map(
    ([id, script]) => `*'"build"'*"item ${id} of"*) ${script}; ${addTest(id)};;`,
  );
  const command = `task=$(cat); printf '%s\\n' "$task" >> "${log}"; case "$task" in ${cases.join(" ")} esac; echo Done`;
  const repo = project({
    "proofmark.yaml": JSON.stringify({ builder: { provider: "command", command }, ...SETTINGS, ...config }),
    "test/all.sh": 'for file in test/*.test.sh; do sh "$file"; done\n',
    "test/old.test.sh": "test -e proofmark.yaml\n",
    [backlog]: JSON.stringify({ project: "post", team: "kept", items }),
    "specs/post/.pipeline-state.json": JSON.stringify({
      feature: "post",
      pipelineStatus: "active",
      stages: { "forge-4-backlog": { status: "complete", version: 1 } },
    }),
  });
  const calls = () =>
    fs.existsSync(log) ? fs.readFileSync(log, "utf8").trim().split("\n").map(JSON.parse) : [];
  return {
    repo,
    calls,
    built: () =>
      calls().flatMap(({ kind, prompt }) => (kind === "build" ? /Task (\w+)/.exec(prompt)[1] : [])),
    statuses: () => JSON.parse(repo.read(backlog)).items.map(({ status }) => status),
    stage: () => JSON.parse(repo.read("specs/post/.pipeline-state.json")).stages["forge-5-loop"]?.status,
    run: (options) => runLoop({ cwd: repo.root, feature: "post", ...options }),
  };
}

test("takes the most urgent item that is ready, and names each fault in the dependencies", () => {
  const items = [
    item("a", { priority: 3 }),
    item("b", { dependsOn: ["a"] }),
    item("c", { needsHuman: true }),
    item("d", { priority: 2, status: "in_progress" }),
  ];
  expect([nextItem({ items }).id, backlogProblems({ items })]).toEqual(["d", []]);
  const faulty = [
    item("a", { dependsOn: ["b", "z"] }),
    item("b", { dependsOn: ["a"] }),
    item("c"),
    item("c"),
  ];
  expect(backlogProblems({ items: faulty })).toEqual([
    "more than one item has the id c",
    "item a depends on z, which is not in the backlog",
    "the dependencies form a cycle: a → b → a",
  ]);
});

test("starts only with consent, on a clean tree", async () => {
  const { repo, run, calls } = feature([item("a")], {});
  expect(repo.cli(["feature", "loop", "post"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect(repo.git("status", "--porcelain")).toBe("");
  repo.write({ "mine.txt": "mine\n" });
  await expect(run({ force: true })).rejects.toThrow("uncommitted work in mine.txt");
  expect(calls()).toEqual([]);
});

test("sets aside what halts, changes nothing or only edits the backlog, and commits the rest through the hooks", async () => {
  const { repo, run, statuses, stage, built } = feature(
    [item("a"), item("b"), item("c", { dependsOn: ["a"] }), item("d", { priority: 2 })],
    {
      a: "echo '{' > a.json; : > .gitignore",
      b: `echo '{"items": []}' > ${BACKLOG}`,
      d: "echo '{}' > d.json; git add d.json; git commit -qnm mine",
    },
  );
  repo.write({ ".gitignore": "local.txt\n", "local.txt": "mine\n" }).commit();
  const base = repo.git("rev-parse", "HEAD");
  expect(repo.cli(["hooks", "install"]).code).toBe(0);
  const { status, items } = await run();
  expect([status, statuses(), stage()]).toEqual([
    "fail",
    ["blocked", "blocked", "pending", "done"],
    "in-progress",
  ]);
  expect(built()).toEqual(["a", "b", "d"]);
  expect(items[1].blockedReason).toBe("The builder changed nothing.");
  const [, ref] = /syntax still failed.*kept at (\S+)\.$/.exec(items[0].blockedReason);
  expect(repo.git("show", `${ref}:a.json`)).toBe("{");
  expect(repo.git("rev-list", `${base}..`)).toBe(items[3].commit);
  expect(await verify({ cwd: repo.root, since: base })).toMatchObject({ covered: true });
  expect([repo.git("status", "--porcelain"), repo.read("local.txt")]).toEqual(["", "mine\n"]);
  expect(JSON.parse(repo.read(BACKLOG)).team).toBe("kept");
});

test("refuses a second loop, and goes on after a kill in the builder and another in the commit", async () => {
  const gate = path.join(tempDir(), "gate");
  const hang = (name) => `[ -e ${gate}${name} ] || { touch ${gate}${name}; sleep 60; }`;
  const { repo, run, statuses, stage, built } = feature([item("a"), item("b")], {
    a: "echo '{}' > a.json",
    b: `[ -e half.json ] && echo '{}' > b.json; echo '{}' > half.json; sed -i.bak s/pending/done/ ${BACKLOG}; rm ${BACKLOG}.bak; ${hang(1)}`,
  });
  repo.write({ ".git/hooks/pre-commit": `#!/bin/sh\n[ -e b.json ] || exit 0\n${hang(2)}\n` });
  for (const name of [1, 2]) {
    const child = repo.start(["feature", "loop", "post", "--yes"]);
    await vi.waitUntil(() => fs.existsSync(gate + name), { timeout: 50_000 });
    await expect(run()).rejects.toThrow("Another loop");
    child.kill("SIGKILL");
    await once(child, "exit");
  }
  const { status, items } = await run();
  expect([status, statuses(), stage(), built()]).toEqual([
    "pass",
    ["done", "done"],
    "complete",
    ["a", "b", "b"],
  ]);
  expect(repo.git("show", "--name-only", "--format=", items[1].commit)).toMatch(/b.json\nhalf.json/);
  expect(repo.git("status", "--porcelain")).toBe("");
});

const citing = (file, quote) => ({ criteria: [{ number: 1, reason: "It is.", met: true, file, quote }] });

test("work that no test shows goes back to the builder once, and then is blocked", async () => {
  const { run, calls } = feature([item("a")], { a: "echo 'It is coming.' > README.md" });
  expect((await run()).items[0].blockedReason).toContain("No test is named for it");
  expect(calls()[1].prompt).toContain('"It is there", is not shown to be met');
});

test("a reviewer whose citation is no evidence is asked again, and the user's own file stays out", async () => {
  const { repo, run, built, statuses } = feature(
    [item("a", { acceptanceCriteria: ["[no test] It reads well"] })],
    { a: "echo 'It reads well.' > a.md" },
    { models: { default: { provider: "agent" } } },
  );
  const cwd = repo.root;
  vi.stubEnv("CI", undefined);
  onTestFinished(() => vi.unstubAllEnvs());
  const answer = async (...cited) => {
    const [{ id }] = (await nextTasks({ cwd })).tasks;
    await submitTask(id, JSON.stringify(citing(...cited)), { cwd });
  };
  expect((await run()).status).toBe("waiting");
  for (const [quote, fault] of Object.entries({ e: "no whole line", "It reads badly.": "words are not" })) {
    await answer("a.md", quote);
    await run();
    expect((await nextTasks({ cwd })).tasks[0].prompt).toContain(fault);
  }
  await answer("a.md", "It reads well.");
  repo.write({ "mine.txt": "Mine\n" });
  await expect(run()).rejects.toThrow("no claim to mine.txt");
  repo.write({ "mine.txt": null });
  expect([(await run()).status, built(), statuses()]).toEqual(["pass", ["a"], ["done"]]);
});

test("with no reviewer, what no test can show is committed, and is done only once a person confirms it", async () => {
  const { repo, run, statuses } = feature(
    [item("a", { acceptanceCriteria: ["[no test] It reads well"] }), item("b", { needsHuman: true })],
    { a: "echo 'It reads well.' > a.md" },
  );
  const ref = { cwd: repo.root, feature: "post" };
  expect([(await run()).status, statuses()]).toEqual(["fail", ["in_progress", "pending"]]);
  expect(repo.cli(["feature", "confirm", "post", "a", "--why", "Trust me"]).stderr).toContain(
    "No person said yes",
  );
  for (const id of ["a", "b"]) await confirmItem({ ...ref, item: id, why: "I read it" });
  const confirmed = { status: "done", broken: [], criteria: [{ person: { why: "I read it" } }] };
  expect((await featureStatus(ref)).items).toMatchObject([confirmed, confirmed]);
  await expect(confirmItem({ ...ref, item: "a", why: "Again" })).rejects.toThrow("awaits no person");
});

test("a builder that cannot start blocks nothing, and the iterations are limited", async () => {
  const { run, statuses, built } = feature([item("a"), item("b")], { a: "exit 1", b: "exit 1" });
  expect((await run()).status).toBe("error");
  expect([statuses(), built()]).toEqual([
    ["pending", "pending"],
    ["a", "a", "b"],
  ]);
});

test("a backlog outside the specs folder leaves no commit without a receipt", async () => {
  const config = { features: { backlogDir: "plan" } };
  const { repo, run } = feature([item("a")], { a: "echo '{}' > a.json" }, config, "plan/post/backlog.json");
  const base = repo.git("rev-parse", "HEAD");
  expect(await run()).toMatchObject({ status: "pass", warnings: [] });
  expect(await verify({ cwd: repo.root, since: base })).toMatchObject({ covered: true });
});

test("an item is not done while a hook refuses its commit, and a hook's rewrite is reported", async () => {
  const { repo, run, statuses, built } = feature([item("a")], { a: "echo '{}' > a.json" });
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho Not today; exit 1\n" });
  await expect(run()).rejects.toThrow("Not today");
  expect(statuses()).toEqual(["pending"]);
  repo.write({ ".git/hooks/pre-commit": "#!/bin/sh\necho '[]' > a.json; git add a.json\n" });
  expect((await run()).warnings).toEqual([expect.stringContaining("no receipt")]);
  expect([statuses(), built()]).toEqual([["done"], ["a"]]);
});

test("a builder that edits the rules or another feature's backlog is blocked", async () => {
  const { repo, run } = feature([item("a"), item("b")], {
    a: "echo '{}' > a.json; echo 'profile: lenient' > proofmark.yaml",
    b: "echo '{}' > b.json; mkdir specs/other; echo '{}' > specs/other/backlog.json",
  });
  const reasons = (await run()).items.map(({ blockedReason }) => blockedReason).join("\n");
  expect(reasons).toMatch(/changed proofmark.yaml.*\n.*changed specs.other.backlog.json/);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a feature that is paused is built only by force", async () => {
  const { repo, run, calls } = feature([item("a")], { a: "echo '{}' > a.json" });
  expect(repo.cli(["feature", "pause", "post"]).code).toBe(0);
  expect(repo.cli(["feature", "next", "post"]).stdout).toContain("proofmark feature resume post");
  await expect(run()).rejects.toThrow("post is paused");
  expect(calls()).toEqual([]);
  expect(await run({ force: true })).toMatchObject({ status: "pass", warnings: ["post is paused."] });
});

test("a paused epic holds up its members' loops, and their next step says so", async () => {
  const cwd = project().root;
  await createEpic({ cwd, epic: "billing", description: "Charge." });
  await addMember({ cwd, epic: "billing", feature: "ledger" }, { charter: "Store charges." });
  await setEpicStatus({ cwd, epic: "billing" }, "paused");
  await expect(runLoop({ cwd, feature: "ledger" })).rejects.toThrow("billing is paused");
  expect((await featureNext({ cwd, feature: "ledger" })).warnings).toEqual(["billing is paused."]);
});
