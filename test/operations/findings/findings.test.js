import { spawn } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import * as api from "../../../src/index.ts";
import { rawClaim } from "../../core/review/support.js";
import { checkoutRoot, project } from "../../support/project.js";
import { scriptedModel } from "../../support/scripted-model.js";
import { testWith } from "../../support/tools.js";

const FILE = ".proofmark/waivers.yaml";
const stub = 'export function refund() {\n  throw new Error("not implemented");\n}\n';
const todos = "// TODO: one\nexport const a = 1;\n// TODO: two\nexport const b = 2;\n// TODO: three\n";

async function scanned(files) {
  const repo = project({ "README.md": "A shop.\n" }).write(files);
  const scan = () => repo.judge({ only: ["stubs"] });
  return { repo, scan, cwd: repo.root, ids: (await scan()).findings.map(({ id }) => id) };
}

test("a rejection waives a finding without a rerun, and accepting it takes the waiver back", async () => {
  const { repo, scan, cwd, ids } = await scanned({ "refund.js": stub });
  const [id] = ids;
  repo.write({ [FILE]: "# Ask first.\r\nversion: 1\r\n" });
  const { code, stdout } = repo.cli(["findings", "reject", "F1", "--reason", "intentional", "--why", "Off"]);
  expect([code, stdout.includes(id), stdout.includes("F1")]).toEqual([0, true, false]);
  expect(repo.read(FILE)).toMatch(/^# Ask first.\r\n.*why: Off\r\n/s);
  expect(await scan()).toMatchObject({ status: "pass", gates: [{ cached: true }] });
  expect(await api.showFinding({ cwd, id })).toMatchObject({ outcome: "rejected", reason: "INTENTIONAL" });

  await api.acceptFinding({ cwd, id });
  expect((await scan()).status).toBe("fail");
});

test("a decision that is refused records nothing, and rejections made at once are all kept", async () => {
  const { repo, scan, cwd, ids } = await scanned({ "a.js": todos });
  const choice = { cwd, id: ids[0], reason: "INTENTIONAL", why: "Planned" };
  await expect(api.deferFinding({ ...choice, until: " " })).rejects.toThrow(/needs a trigger/);
  await expect(api.rejectFinding({ ...choice, why: " " })).rejects.toThrow(/needs an explanation/);
  await expect(api.rejectFinding({ ...choice, reason: "BORED" })).rejects.toThrow(/no reason named/);
  await expect(api.promoteFinding(choice)).rejects.toThrow(/neither advice nor capped/);
  repo.write({ [FILE]: "waivers: [" });
  await expect(api.rejectFinding(choice)).rejects.toThrow(/not valid YAML/);
  expect(await api.listFindings({ cwd, outcome: "pending" })).toHaveLength(3);

  repo.write({ [FILE]: null });
  await Promise.all(ids.map((id) => api.rejectFinding({ ...choice, id })));
  expect((await scan()).waived).toHaveLength(3);
});

test("the third task brings a note, and the tracker keeps people's text as text", async () => {
  const { cwd, ids } = await scanned({ "a.js": todos });
  const notes = [];
  for (const id of ids) notes.push((await api.makeTask({ cwd, id })).notes);
  expect(notes).toEqual([[], [], [expect.stringContaining("underestimated")]]);

  await api.deferFinding({ cwd, id: "F1", until: "a | b\n<img> [c](d)" });
  const tracker = api.renderTracker(await api.listFindings({ cwd }));
  expect(tracker).toContain(
    "| Review Suggestion | Low | Deferred until a \\| b \\<img\\> \\[c\\](d) | stubs |",
  );
});

test("a promoted finding keeps its severity through later runs, and does not block", async () => {
  const model = scriptedModel([{ reply: { findings: [rawClaim({ reachability: "latent" })] } }]);
  const repo = project({ "proofmark.yaml": model.config({ profile: "quick" }) }).write({
    "src/fee.js": "export function lateFee(days) {\n  if (days > 30) return 10;\n  return 0;\n}\n",
  });
  const tracker = async () => api.renderTracker(await api.listFindings({ cwd: repo.root }));
  await repo.judge({ only: ["review"] });
  expect(await tracker()).toMatch(/\| F1 \|.*\(capped from P1\) \| Review Suggestion/);
  await api.promoteFinding({ cwd: repo.root, id: "F1" });
  expect((await repo.judge({ only: ["review"] })).status).toBe("pass");
  expect(await tracker()).toMatch(/\(promoted\) \| Review Critical \| High/);
});

/** Runs the command on a terminal, and gives each answer when its question appears. */
function onTerminal(repo, args, answers, env = {}) {
  const command = [process.execPath, path.join(checkoutRoot, "dist/proofmark.js"), ...args];
  const child = spawn("python3", ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", ...command], {
    cwd: repo.root,
    env: { ...process.env, CI: "", NO_COLOR: "1", GIT_EXEC_PATH: undefined, ...env },
  });
  let screen = "";
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (/\?( \[y\/N\])? /.test(chunk)) child.stdin.write(`${answers.shift() ?? "q"}\n`);
  });
  return new Promise((resolve) => child.on("close", () => resolve(screen)));
}

testWith("python3")("a run on a terminal asks once, and never in a hook or when told not to", async () => {
  const { repo, cwd } = await scanned({ "a.js": todos });
  const run = (answers, env) => onTerminal(repo, ["--only", "stubs"], answers, env);
  for (const env of [{ GIT_EXEC_PATH: repo.git("--exec-path") }, { FORGE_INTERACTION: "non-interactive" }])
    expect(await run([], env)).not.toContain("Decide on");

  expect(await run(["y", "r", "5", "Fine", "n", "d", "June", "s"])).toContain("Decide on 3 new findings");
  expect(await api.listFindings({ cwd })).toMatchObject([
    { reason: "STYLE_PREFERENCE", why: "Fine" },
    { until: "June" },
    { outcome: "pending" },
  ]);
  expect(await run([])).not.toContain("Decide on");
  expect(JSON.parse(repo.cli(["findings", "classify", "--json"]).stdout)).toMatchObject({
    asked: false,
    findings: [{ number: 3 }],
  });
});
