import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { confine } from "../../src/workspace/sandbox/confined-workspace.ts";
import { guards, SYSTEM_CONFINERS, worksHere } from "../../src/workspace/sandbox/confiners.ts";
import { project } from "../support/project.js";
import { testWith } from "../support/tools.js";
import { lease, output } from "./lease.js";

/** What a command prints when it is confined, in a project whose own files it must leave alone. */
async function confined(confiner, commandFor) {
  const repo = project({ "a.txt": "a", "b.txt": "b" });
  const printed = await lease(repo, async (workspace) => {
    fs.symlinkSync(repo.path("a.txt"), `${workspace.root}/link`);
    return output(await confine(workspace, { original: repo.root, edited: [], confiner }), commandFor(repo));
  });
  expect(repo.git("status", "--short")).toBe("");
  return printed;
}

const nodeWrites = (repo) => [
  ...["node", "-p"],
  `[() => fs.writeFileSync("a.txt", "x"), () => fs.mkdtempSync(os.tmpdir() + "/x"), () => fs.readFileSync("link"),
    () => fs.writeFileSync("link", "x"), () => fs.unlinkSync(${JSON.stringify(repo.path("b.txt"))}),
    () => fs.renameSync(${JSON.stringify(repo.path("b.txt"))}, "c.txt"), () => fs.mkdirSync(${JSON.stringify(repo.path("new"))}),
  ].map((act) => { try { act(); return "+"; } catch { return "-"; } }).join("")`,
];

const OWN_SERVER = `const server = net.createServer((socket) => socket.end("own")).listen(0, "127.0.0.1", () =>
  net.connect(server.address().port, "127.0.0.1").on("end", () => server.close()).pipe(process.stdout));`;

for (const [name, confiner] of Object.entries({ ...SYSTEM_CONFINERS, guards })) {
  test(`${name} allows writes only to the copy and a temporary folder, and a test's own server`, async ({
    skip,
  }) => {
    skip(confiner !== guards && !(await worksHere(confiner)), `${name} does not work on this machine`);
    expect(await confined(confiner, nodeWrites)).toBe("+++----");
    expect(await confined(confiner, () => ["node", "-e", OWN_SERVER])).toBe("own");
  });
}

test.for(["bubblewrap", "namespaces"])(
  "%s keeps a command from this machine's servers",
  async (name, { skip }) => {
    const confiner = SYSTEM_CONFINERS[name];
    skip(!confiner || !(await worksHere(confiner)), `${name} does not work on this machine`);
    const server = net.createServer((socket) => socket.end()).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    const script = `net.connect(${server.address().port}, "127.0.0.1").on("error", ({ code }) => console.log(code)).resume()`;
    expect(await confined(confiner, () => ["node", "-e", script])).toBe("ECONNREFUSED");
  },
);

test("a confiner that does not hold is not used", async () => {
  expect(await worksHere(() => ({ prefix: [] }))).toBe(false);
});

testWith("python3")("Python's guard allows writes only to the copy and a temporary folder", async () => {
  const script = `import os, shutil, sys, tempfile
for act in ['open("a.txt", "w")', "tempfile.mkdtemp()", 'open("link", "w")', 'os.remove(sys.argv[1] + "/b.txt")', "shutil.rmtree(sys.argv[1])"]:
    try: eval(act); print("+", end="")
    except OSError: print("-", end="")`;
  expect(await confined(guards, (repo) => ["python3", "-c", script, repo.root])).toBe("++---");
});
