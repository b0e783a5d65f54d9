import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { pidsIn, startModule } from "../support/processes.js";
import { project, tempDir } from "../support/project.js";
import { lease, output, treeOf } from "./lease.js";

const rootOf = (workspace) => workspace.root;
afterEach(() => vi.unstubAllEnvs());

test("holders at the same time get different copies, and later the one that has their tree", async () => {
  const user = project({ a: "1" });
  const tree = treeOf(user);
  user.write({ a: "2" }).commit();
  const [outer, inner] = await lease(user, async ({ root }) => [root, await lease(user, rootOf, { tree })]);
  expect(outer).not.toBe(inner);
  expect([await lease(user, rootOf, { tree }), await lease(user, rootOf)]).toEqual([inner, outer]);
});

test("a copy that has served the same purpose is preferred to one that has the tree", async () => {
  const user = project({ a: "1" });
  const tree = treeOf(user);
  user.write({ a: "2" }).commit();
  const [, forSuite] = await lease(user, async ({ root }) => [
    root,
    await lease(user, rootOf, { tree, purpose: "suite" }),
  ]);
  expect(await lease(user, rootOf, { purpose: "suite" })).toBe(forSuite);
});

test("a holder that throws gives the copy back, and the next finds the scratch folder empty", async () => {
  const user = project({ a: "" });
  const failing = lease(user, ({ root, scratch }) => {
    fs.writeFileSync(path.join(scratch, "report"), "");
    throw new Error(root);
  });
  const { message } = await failing.catch((error) => error);
  expect(await lease(user, ({ root, scratch }) => [root, fs.readdirSync(scratch)])).toEqual([message, []]);
});

/** Another process that runs `command` in a copy. */
const otherHolder = (user, command) =>
  startModule(`
    import { Repository } from "./src/platform/git/repository.ts";
    import { openWorkspaces } from "./src/workspace/index.ts";
    const settings = { include: [], memoryMb: 999, secretNames: [], signal: new AbortController().signal };
    const workspaces = openWorkspaces(await Repository.open(${JSON.stringify(user.root)}), settings);
    const workspace = await workspaces.acquire({ tree: "${treeOf(user)}" });
    await workspace.run(${JSON.stringify(command)}, { timeoutMs: 600000 });`);

test("a copy is taken over from a dead holder, never from a living one", async () => {
  const user = project({ a: "1" });
  const first = await lease(user, rootOf);
  const holder = otherHolder(user, "echo 2 >a; echo $$ >pids; sleep 600");
  await pidsIn(path.join(first, "pids"));
  await lease(user, async ({ root }) => {
    holder.kill("SIGKILL");
    await once(holder, "exit");
    expect(root).not.toBe(first);
    expect(await lease(user, (workspace) => output(workspace, "pwd; ls; cat a"))).toBe(`${first}\na\n1`);
  });
});

test("a copy whose update was cut short is replaced", async () => {
  const user = project({ ".gitattributes": "b filter=slow\n", a: "1", b: "1" });
  const first = await lease(user, rootOf);
  const pids = path.join(tempDir(), "pids");
  user.write({ a: "2", b: "2" }).commit();
  user.git("config", "filter.slow.smudge", `echo $$ >"${pids}"; exec sleep 60`);
  const holder = otherHolder(user, "true");
  const [filter] = await pidsIn(pids);
  holder.kill("SIGKILL");
  await once(holder, "exit");
  user.git("config", "--unset", "filter.slow.smudge");
  const text = await lease(user, (workspace) => output(workspace, "cat a b"));
  process.kill(filter);
  expect([text, fs.existsSync(first)]).toEqual(["22", false]);
});

test("copies of vanished and long unused repositories are cleared", async () => {
  const users = [project(), project(), project()];
  const roots = await Promise.all(users.map((user) => lease(user, rootOf)));
  fs.rmSync(users[0].root, { recursive: true });
  fs.utimesSync(path.join(roots[1], "../../.."), 0, 0);
  await lease(project(), rootOf);
  expect(roots.map((root) => fs.existsSync(root))).toEqual([false, false, true]);
});

test.each([
  ["is in the repository", (user) => user.path("cache")],
  ["is hidden, as ~/.cache is", () => path.join(tempDir(), ".cache")],
  ["has a space in its path", () => path.join(tempDir(), "my cache")],
  ["cannot be written", () => "/dev/null/cache"],
])("when the cache folder %s, the temporary folder serves", async (_, cacheOf) => {
  const user = project();
  vi.stubEnv("TMPDIR", tempDir());
  vi.stubEnv("XDG_CACHE_HOME", cacheOf(user));
  expect(await lease(user, rootOf)).toContain(process.env.TMPDIR);
  expect(fs.readdirSync(user.root)).toEqual([".git"]);
});

test("commands run unattended, without secrets, and with paths that lead to the copy", async () => {
  const user = project({ "bin/tool": "#!/bin/sh\necho committed" }).write({
    "bin/tool": "#!/bin/sh\necho edited",
  });
  vi.stubEnv("PATH", `${user.path("bin")}:${process.env.PATH}`);
  vi.stubEnv("OPENAI_API_KEY", "made-up");
  vi.stubEnv("OUR_KEY", "made-up");
  const use = (workspace) => output(workspace, 'tool; echo "$CI$OPENAI_API_KEY$OUR_KEY"');
  expect(await lease(user, use, { secretNames: ["OUR_KEY"] })).toBe("committed\ntrue");
});
