import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { backlogProblems, nextItem } from "../../src/features/backlog.ts";
import {
  addMember,
  createEpic,
  featureNext,
  nextTasks,
  runLoop,
  setEpicStatus,
  submitTask,
  verify,
} from "../../src/index.ts";
import { project, tempDir } from "../support/project.js";
import { scriptedModel } from "../support/scripted-model.js";

const BACKLOG = "specs/post/backlog.json";
const item = (id, rest) => ({
  ...{ id, type: "feature", priority: 1, title: `Task ${id}`, description: "" },
  ...{ acceptanceCriteria: ["It is there"], status: "pending", ...rest },
});

/** `scripts` holds what the builder does for each item, and `calls()` lists what it was asked. */
function feature(items, scripts, config = {}, backlog = BACKLOG) {
  const log = path.join(tempDir(), "calls");
  const cases = Object.entries(scripts).map(([id, script]) => `*'"build"'*"Task ${id}"*) ${script};;`);
  const command = `task=$(cat); printf '%s\\n' "$task" >> "${log}"; case "$task" in ${cases.join(" ")} esac; echo Done`;
  const repo = project({
    "proofmark.yaml": JSON.stringify({ builder: { provider: "command", command }, ...config }),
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
    b: `[ -e half.json ] && echo '{}' > rest.json; echo '{}' > half.json; sed -i.bak s/pending/done/ ${BACKLOG}; rm ${BACKLOG}.bak; ${hang(1)}`,
  });
  repo.write({ ".git/hooks/pre-commit": `#!/bin/sh\n[ -e rest.json ] || exit 0\n${hang(2)}\n` });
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
  expect(repo.git("show", "--name-only", "--format=", items[1].commit)).toMatch(/half.json\nrest.json/);
  expect(repo.git("status", "--porcelain")).toBe("");
});

const citing = (file, quote) => ({ criteria: [{ number: 1, reason: "It is.", met: true, file, quote }] });

test("a citation of lines that do not exist completes nothing", async () => {
  const model = scriptedModel([{ kind: "judge", reply: citing("a.json", '"invented": true') }]);
  const { run, calls } = feature(
    [item("a")],
    { a: `echo '{"real": 1}' > a.json` },
    { models: { default: model.settings } },
  );
  const { items } = await run();
  expect(items[0].blockedReason).toContain("the cited lines are not in a.json");
  expect(calls()[1].prompt).toContain('"It is there" is not shown to be met');
});

test("waits for the agent's answers, and does not build again", async () => {
  const config = { models: { default: { provider: "agent" } } };
  const { repo, run, built, statuses } = feature(
    [item("a")],
    { a: "echo 'export const a = 1;' > a.js" },
    config,
  );
  const cwd = repo.root;
  const asked = [];
  expect(repo.cli(["feature", "loop", "post", "--yes"]).code).toBe(4);
  do {
    expect(statuses()).toEqual(["pending"]);
    const { tasks } = await nextTasks({ cwd });
    expect(tasks).not.toEqual([]);
    for (const { id, kind } of tasks) {
      asked.push(kind);
      await submitTask(
        id,
        JSON.stringify(kind === "judge" ? citing("a.js", "const a = 1") : { findings: [] }),
        { cwd },
      );
    }
  } while ((await run()).status === "waiting");
  expect([asked.at(-1), built(), statuses()]).toEqual(["judge", ["a"], ["done"]]);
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
  const file = "specs/post/.pipeline-state.json";
  repo.write({ [file]: repo.read(file).replace("active", "paused") }).commit();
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
