import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { runConfined } from "../../src/workspace/sandbox/index.ts";
import { seatbelt } from "../../src/workspace/sandbox/seatbelt.ts";
import { inPlaceOf } from "../../src/workspace/sandbox/throwaway.ts";
import { probeContext, testConfined } from "../support/probes.js";
import { Project, project, tempDir } from "../support/project.js";

afterEach(() => vi.unstubAllEnvs());

async function confined(repo, script, afterwards = () => undefined) {
  const context = await probeContext(repo, [".env"]);
  await using workspace = await context.workspaces.acquire({ tree: context.head.id });
  const job = { command: ["node", "try.cjs"], files: { "try.cjs": script }, timeoutMs: 30_000 };
  const run = await runConfined(workspace, repo.root, job);
  afterwards(workspace);
  return run;
}

/** A script that prints which of the expressions do not throw. */
const trying = (expressions) => `const fs = require("fs");
  const works = (code) => { try { eval(code); return true; } catch { return false; } };
  console.log(JSON.stringify(${JSON.stringify(expressions)}.filter(works)));`;
const reading = (file) => `fs.readFileSync(${JSON.stringify(file)})`;

testConfined("shows the tree and its dependencies, and none of the user's secrets", async () => {
  const home = new Project(tempDir()).write({ ".npmrc": "made up", ".cargo/credentials.toml": "made up" });
  home.write({ ".cargo/bin/tool": "" });
  const repo = project({ ".gitignore": ".env\nnotes\nnode_modules\n", "a.txt": "a" });
  repo.write({ ".env": "made up", notes: "made up", "node_modules/dep/index.js": "" });
  vi.stubEnv("HOME", home.root);
  vi.stubEnv("SHOP_PASSWORD", "made up");
  const open = [reading("a.txt"), 'require("dep")', reading(home.path(".cargo/bin/tool"))];
  const closed = [".env", ...[".env", "notes", ".git/HEAD"].map((file) => repo.path(file))]
    .concat(home.path(".npmrc"), home.path(".cargo/credentials.toml"))
    .map(reading);
  const { result } = await confined(repo, trying([...open, ...closed, "process.env.SHOP_PASSWORD.length"]));
  expect(JSON.parse(result.stdout)).toEqual(open);
});

testConfined("keeps no write, in the repository, its dependencies or the workspace", async () => {
  const repo = project({ ".gitignore": "node_modules\n", "a.txt": "a" });
  repo.write({ "node_modules/dep/index.js": "a" });
  const targets = ["a.txt", "node_modules/dep/index.js", repo.path("a.txt")];
  const writes = targets.map((file) => `fs.writeFileSync(${JSON.stringify(file)}, "b")`);
  const { result } = await confined(repo, trying(writes), ({ root }) => {
    expect(targets.map((file) => fs.readFileSync(path.resolve(root, file), "utf8"))).toEqual(["a", "a", "a"]);
  });
  expect(JSON.parse(result.stdout)).toContain(writes[0]);
});

testConfined("reaches no server outside, by port or by socket", async () => {
  const addresses = [];
  for (const address of [{ host: "127.0.0.1", port: 0 }, { path: path.join(tempDir(), "s") }]) {
    const server = net.createServer((socket) => socket.end()).listen(address);
    onTestFinished(() => server.close());
    await once(server, "listening");
    addresses.push(address.path ? address : { ...address, port: server.address().port });
    await once(net.connect(addresses.at(-1)).resume(), "close");
  }
  const script = `for (const address of ${JSON.stringify(addresses)})
    require("net").connect(address, () => console.log("reached")).on("error", () => console.log("refused"));`;
  expect((await confined(project({ a: "" }), script)).result.stdout).toBe("refused\nrefused\n");
});

test("runs nothing when the sandbox fails to start, and says why", async () => {
  const failing = "#!/bin/sh\necho no namespaces >&2; exit 1\n";
  const programs = new Project(tempDir()).write({ bwrap: failing, "sandbox-exec": failing });
  vi.stubEnv("PATH", `${programs.root}:${process.env.PATH}`);
  const run = await confined(project({ a: "" }), "");
  expect(run).toEqual({ kind: "unavailable", reason: expect.stringContaining("no namespaces") });
});

test("runs nothing when there is no sandbox, and says how to get one", async () => {
  vi.stubEnv("PATH", tempDir());
  const run = await runConfined(undefined, "", { command: ["true"], files: {}, timeoutMs: 1 });
  expect(run).toEqual({ kind: "unavailable", reason: expect.stringMatching(/apt install|comes with macOS/) });
});

test("a folder's name never becomes part of a Seatbelt profile", () => {
  const root = '/a") (allow default';
  const words = seatbelt.argumentsFor({ root, copy: "/c", home: "/h", system: [], hidden: [], readable: [] });
  expect(words).toContain(`P0=${root}`);
  expect(words[words.indexOf("-p") + 1]).not.toContain("allow default");
});

test("a copy that stood in for the workspace is gone afterwards, even after an error", async () => {
  const disk = new Project(tempDir()).write({ "root/a": "real", "copy/a": "throwaway" });
  const use = () => Promise.reject(new Error(disk.read("root/a")));
  await expect(inPlaceOf(disk.path("root"), disk.path("copy"), use)).rejects.toThrow("throwaway");
  expect([disk.read("root/a"), fs.readdirSync(disk.root)]).toEqual(["real", ["root"]]);
});
