import fs from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { installAgent } from "../../../src/hooks/agents/install/install.ts";
import { doctor } from "../../../src/operations/setup/doctor.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { which } from "../../../src/platform/process/which.ts";
import { haltFile } from "../../../src/state/halt.ts";
import { emptyProject, project, tempDir } from "../../support/project.js";

afterEach(() => vi.unstubAllEnvs());

const check = async ({ root }, id, fix = false) =>
  (await doctor({ cwd: root, only: [id], mayRepair: async () => fix }))[0];
const listing = ({ root }) => fs.readdirSync(root, { recursive: true }).sort();

/** Whatever else this machine has installed, the project then lacks it. */
function onlyGitOnPath() {
  const folder = tempDir();
  fs.symlinkSync(which("git"), `${folder}/git`);
  vi.stubEnv("PATH", folder);
}

describe("doctor", () => {
  test("gives every remedy a tier, and writes nothing, not even in .git", () => {
    const made = project({ "a.js": "" }).write({ "new.txt": "new\n" });
    const before = listing(made);
    const { code, stdout } = made.cli(["doctor", "--json"]);
    const { checks } = JSON.parse(stdout);
    expect(code).toBe(0);
    expect(checks.find(({ id }) => id === "hooks")).toMatchObject({
      status: "warn",
      remedy: { safety: "local-write" },
    });
    expect(listing(made)).toEqual(before);
  });

  test("reports a cause once, and skips the checks that it stops", async () => {
    const only = ["node", "repository", "config"];
    const checks = await doctor({ cwd: tempDir(), only });
    expect(checks.map(({ status }) => status)).toEqual(["pass", "fail", "skip"]);
    await expect(doctor({ only: ["hook"] })).rejects.toThrow('There is no check "hook"');
  });

  test("says which calls go uncompared where nothing can confine them", async () => {
    const made = project();
    const failing = tempDir();
    for (const name of ["bwrap", "perl", "sandbox-exec"])
      fs.symlinkSync(which("false"), `${failing}/${name}`);
    vi.stubEnv("PATH", failing);
    expect(await check(made, "confinement")).toMatchObject({
      status: "warn",
      remedy: { description: expect.stringContaining("Go or Rust") },
    });
  });

  test("gives the line of a fault in the uncommitted settings", async () => {
    const found = await check(project().write({ "proofmark.yaml": "\nprofle: strict\n" }), "config");
    expect(found).toMatchObject({ status: "fail", evidence: expect.stringContaining("proofmark.yaml:2") });
  });

  test("names the tools that a project uses and lacks, until they are installed", async () => {
    onlyGitOnPath();
    const made = project({
      "proofmark.yaml":
        'lint: { tools: { mine: { command: [our-linter], files: "*.js", format: sarif } } }\n',
      "web/package.json": '{ "scripts": { "test": "npx tape" } }',
      "web/a.js": "",
    });
    expect(await check(made, "linters")).toMatchObject({
      status: "warn",
      evidence: expect.stringContaining("mine"),
    });
    expect(await check(made, "test-runners")).toMatchObject({
      status: "warn",
      remedy: { command: "npm install", safety: "network" },
    });
    made.write({
      "node_modules/.bin/our-linter": "#!/bin/sh\n",
      "web/node_modules/.bin/tape": "#!/bin/sh\n",
    });
    expect((await check(made, "linters")).status).toBe("pass");
    expect((await check(made, "test-runners")).status).toBe("pass");
  });

  test("finds a suite in files that are not committed yet", async () => {
    onlyGitOnPath();
    const made = emptyProject().write({ Gemfile: "", "spec/a_spec.rb": "RSpec.describe A do\nend\n" });
    expect((await check(made, "test-runners")).evidence).toMatch(/installed: (bundle|rspec)/i);
  });

  test("suggests a model by a variable's name, and --fix does not choose it", async () => {
    vi.stubEnv("OPENAI_API_KEY", "not-to-be-shown");
    const made = project();
    const found = await check(made, "model", true);
    expect(found.remedy.description).toContain("OPENAI_API_KEY is set");
    expect(JSON.stringify(found)).not.toContain("not-to-be-shown");
    expect(made.git("status", "--porcelain")).toBe("");
    made.write({
      "proofmark.yaml": "models: { default: { provider: openai, model: m, apiKeyEnv: UNSET_KEY } }",
    });
    expect(await check(made, "model")).toMatchObject({
      status: "fail",
      evidence: expect.stringContaining("UNSET_KEY"),
    });
  });

  test("repairs hooks with consent, and notices when git stops running them", async () => {
    const made = project();
    expect(await check(made, "hooks", true)).toMatchObject({ status: "pass", healed: true });
    fs.chmodSync(made.path(".git/hooks/pre-push"), 0o644);
    expect(await check(made, "hooks")).toMatchObject({
      status: "fail",
      evidence: expect.stringContaining("pre-push"),
    });
  });

  test("a repair that fails is not healed", async () => {
    const found = await check(project({ ".claude/settings.json": "{ broken" }), "agent-hooks", true);
    expect(found).toMatchObject({ healed: false, evidence: expect.stringContaining("not JSON") });
  });

  test("notices an agent hook whose program is gone", async () => {
    const hooks = { Stop: [{ hooks: [{ command: "node /gone/proofmark.js hook claude" }] }] };
    const found = await check(project({ ".claude/settings.json": JSON.stringify({ hooks }) }), "agent-hooks");
    expect(found).toMatchObject({ status: "fail", evidence: expect.stringContaining("/gone/proofmark.js") });
  });

  test("notices the agent settings of an earlier release, upgrades them, and names the host's gaps", async () => {
    const command =
      'node "$(git rev-parse --show-toplevel)/node_modules/proofmark/dist/proofmark.js" hook codex';
    const made = project({
      ".codex/hooks.json": JSON.stringify({ hooks: { Stop: [{ hooks: [{ command, timeout: 30 }] }] } }),
      "node_modules/proofmark/dist/proofmark.js": "",
      "proofmark.yaml":
        "version: 1\nmodels:\n  default: { provider: openai, model: m, apiKeyEnv: TEAM_KEY }\n",
    });
    const found = await check(made, "agent-hooks");
    expect(found).toMatchObject({ status: "warn", evidence: expect.stringContaining("fresh worktree") });
    const repaired = await check(made, "agent-hooks", true);
    expect(repaired).toMatchObject({
      healed: true,
      evidence: expect.stringContaining("until you trust them"),
    });
    expect(made.read(".codex/config.toml")).toMatch(/env_vars = .*"ANTHROPIC_API_KEY".*"TEAM_KEY"/);
  });

  test.each([
    [{ ".proofmark/launch.sh": null }, "fail", "is missing", true],
    [{ ".git/proofmark/program": null }, "fail", "cannot find Proofmark", true],
    [{ ".proofmark/launch.sh": "exit\r\n" }, "fail", "Windows line ends", false],
    [{ ".claude/settings.json": '{ "disableAllHooks": true }' }, "warn", "switches all hooks off", false],
  ])("notices agent hooks that cannot run: %j", async (damage, status, cause, healed) => {
    const made = project();
    await installAgent("claude", made.root);
    made.write(damage);
    expect(await check(made, "agent-hooks")).toMatchObject({
      status,
      evidence: expect.stringContaining(cause),
    });
    expect((await check(made, "agent-hooks", true)).status === "pass").toBe(healed);
  });

  test("sets a damaged ledger aside only with consent", async () => {
    const made = project().write({ ".git/proofmark/ledger.db": "not a database".repeat(100) });
    expect((await check(made, "ledger")).status).toBe("fail");
    expect(fs.readdirSync(made.path(".git/proofmark"))).toEqual(["ledger.db"]);
    expect((await check(made, "ledger", true)).healed).toBe(true);
    expect(fs.readdirSync(made.path(".git/proofmark")).join()).toContain("ledger.db.damaged");
  });

  test("never lifts a halt", async () => {
    const made = project();
    await haltFile(await Repository.open(made.root)).update((halt) => ({ ...halt, halted: "stuck" }));
    expect(await check(made, "halt", true)).toMatchObject({ status: "fail", fixable: false });
  });
});

describe("init", () => {
  test("guards an empty repository, lets its own files be committed, and is then silent", async () => {
    const made = emptyProject();
    expect(made.cli(["init", "--agent", "claude"]).stdout).toContain("Wrote proofmark.yaml");
    made.commit("Add Proofmark");
    expect(made.cli(["init", "--agent", "claude"])).toEqual({ code: 0, stdout: "", stderr: "" });
    expect((await check(made, "agent-hooks")).status).toBe("pass");
    expect(() => made.write({ "a.js": "const = ;\n" }).commit()).toThrow("a.js");
  });

  test("its scripts are not taken for the project's code", () => {
    const made = project({
      "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
      "a.test.js": 'import test from "node:test";\ntest("passes", () => {});\n',
    });
    made.cli(["init", "--agent", "opencode,copilot"]);
    const { gates, findings } = JSON.parse(made.cli(["run", "--json"]).stdout);
    expect(gates.filter(({ result }) => !["PASS", "SKIP"].includes(result))).toEqual([]);
    expect(findings).toEqual([]);
  });

  test("leaves a project's instructions and code-forge's settings as they are", () => {
    const made = project({
      "AGENTS.md": "Be kind.\n",
      ".code-forge/gate.yaml": "non_ascii: strict\n",
      "src/a.txt": "",
    });
    expect(made.cli(["init"], { cwd: "src" }).stdout).toContain("Paste this into AGENTS.md");
    expect(made.git("status", "--porcelain")).toBe("");
  });

  test("writes nothing when an agent's name is wrong", () => {
    const made = project();
    const before = listing(made);
    expect(made.cli(["init", "--agent", "claude,clod"]).code).toBe(2);
    expect(listing(made)).toEqual(before);
  });
});
