import fs from "node:fs";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { HOSTS } from "../../../src/hooks/agents/hosts/index.ts";
import { installAgent } from "../../../src/hooks/agents/install/install.ts";
import { withValue } from "../../../src/hooks/agents/install/json-text.ts";
import { emptyProject } from "../../support/project.js";
import { denial } from "./support.js";

test.each(HOSTS)("$name gets guarded files that name no path of this machine, once", async (host) => {
  const repo = emptyProject();
  const { changes } = await installAgent(host.name, repo.root);
  const files = changes.map(({ file }) => file);
  const guarded = [host.hooksFile, ".proofmark/launch.sh"];
  expect(files).toEqual(expect.arrayContaining([...guarded, `${host.skillsFolder}/proofmark/SKILL.md`]));
  expect(files.filter((file) => repo.read(file).includes(process.execPath))).toEqual([]);
  expect(await installAgent(host.name, repo.root)).toEqual({ changes: [], notes: [] });
  for (const file of [...guarded, host.settingsFolder]) {
    expect(await denial(repo.root, "Bash", { command: `rm -r ${file}` })).toContain("agent hooks");
  }
});

test("the hooks for a subfolder are kept out of git", async () => {
  const repo = emptyProject().write({ ".git/info/exclude": "notes" });
  await installAgent("claude", repo.root);
  expect(repo.git("check-ignore", "notes", ".claude/settings.local.json", ".claude/settings.json")).toBe(
    "notes\n.claude/settings.local.json",
  );
});

describe("running again", () => {
  const SCRIPT = "node_modules/proofmark/dist/proofmark.js";
  const launched = expect.stringContaining(".proofmark/launch.sh");

  test.each([
    `node "$GEMINI_PROJECT_DIR/${SCRIPT}" hook gemini`,
    "proofmark hook gemini",
    "/usr/bin/node '/opt/my tools/dist/proofmark.js' hook gemini",
  ])("upgrades %s, and keeps what a person tuned", async (released) => {
    const entry = (command, timeout) => [{ hooks: [{ type: "command", command, timeout }] }];
    const tuned = entry("nice proofmark hook gemini", 30_000);
    const hooks = { BeforeTool: entry(released, 99), AfterTool: tuned, AfterAgent: entry(released, 30_000) };
    const mcpServers = { proofmark: { command: "node", args: [SCRIPT, "mcp"], env: { ONE: "mine" } } };
    const repo = emptyProject().write({ ".gemini/settings.json": JSON.stringify({ hooks, mcpServers }) });
    await installAgent("gemini", repo.root, ["ONE", "TWO"]);

    const settings = JSON.parse(repo.read(".gemini/settings.json"));
    expect(settings.hooks).toEqual({
      BeforeAgent: entry(launched, 30_000),
      BeforeTool: entry(launched, 99),
      AfterTool: tuned,
      AfterAgent: entry(launched, 600_000),
    });
    const env = { ONE: "mine", TWO: `\${TWO:-}` };
    expect(settings.mcpServers.proofmark).toEqual({ command: "sh", args: ["-c", launched], env });
  });

  test.each([
    ["as it was written", 'command = "proofmark"\nargs = [ "mcp" ]\n', 3600],
    [
      "with gaps",
      `  command = 'node' # Ours\n\nargs = [\n  "${SCRIPT}",\n  "mcp",\n]\ntool_timeout_sec = 9 # Ours\n`,
      9,
    ],
  ])("upgrades Codex's server %s, between other tables", async (_title, body, seconds) => {
    const next = '\n# Docs\n[mcp_servers.docs]\ncommand = "docs"\n';
    const repo = emptyProject().write({ ".codex/config.toml": `[mcp_servers.proofmark]\n${body}${next}` });
    await installAgent("codex", repo.root, ["ONE"]);
    await installAgent("codex", repo.root, ["TWO"]);

    expect(repo.read(".codex/config.toml")).toContain(next);
    expect(parseToml(repo.read(".codex/config.toml")).mcp_servers.proofmark).toEqual({
      command: "sh",
      args: ["-c", launched],
      env_vars: expect.arrayContaining(["ONE", "TWO"]),
      tool_timeout_sec: seconds,
      default_tools_approval_mode: "approve",
    });
  });

  test("leaves a server and a plugin of a person's own, and renews a launcher of ours", async () => {
    const theirs = {
      ".mcp.json": '{ "mcpServers": { "proofmark": { "command": "npx", "args": ["proofmark", "mcp"] } } }',
      ".opencode/plugins/proofmark.js": "export const Mine = async () => ({});\n",
    };
    const repo = emptyProject().write({
      ...theirs,
      ".proofmark/launch.sh": '# Written by "proofmark init"\n',
    });
    for (const name of ["copilot", "opencode"]) await installAgent(name, repo.root, ["ONE"]);

    for (const [file, text] of Object.entries(theirs)) expect(repo.read(file)).toBe(text);
    expect(repo.read(".proofmark/launch.sh")).toContain("exec proofmark");
  });
});

test("comments, other hooks, line ends and the byte-order mark stay", async () => {
  const theirs =
    '\uFEFF{\r\n\t// Ours\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]},\r\n}\r\n';
  const repo = emptyProject().write({ ".gemini/settings.json": theirs, ".claude/settings.json": theirs });
  await installAgent("claude", repo.root);
  const merged = repo.read(".claude/settings.json");
  expect(merged).toMatch(/^\uFEFF\{\r\n\t\/\/ Ours\r\n/);
  expect(merged).not.toMatch(/[^\r]\n/);
  const commands = parse(merged.slice(1)).hooks.Stop.map(({ hooks }) => hooks[0].command);
  expect(commands).toEqual(["say done", expect.stringMatching(/ hook claude /)]);
  const [change] = (await installAgent("gemini", repo.root)).changes;
  expect(change).toEqual({ file: ".gemini/settings.json", action: "updated", what: "hooks and MCP server" });
});

test.each([
  ["fits", "a".repeat(55), `      "args": ["${"a".repeat(55)}", "mcp"]\n`],
  ["does not fit", "a".repeat(56), '      "args": [\n'],
])(
  "a new list that %s in 80 columns is laid out as Prettier would, and an old one stays",
  (_title, word, line) => {
    const theirs = '  "theirs": [\n    "a"\n  ]';
    const text = withValue(`{\n${theirs}\n}\n`, ["servers", "one"], { args: [word, "mcp"] });
    expect(text).toContain(line);
    expect(text).toContain(theirs);
  },
);

test("Codex's TOML gains a table and loses nothing", async () => {
  const theirs = '# Ours\n[mcp_servers.docs]\ncommand = "docs"';
  const repo = emptyProject().write({ ".codex/config.toml": theirs });
  await installAgent("codex", repo.root);
  expect(repo.read(".codex/config.toml")).toContain(theirs);
  expect(parseToml(repo.read(".codex/config.toml")).mcp_servers.proofmark.args.at(-1)).toMatch(/ mcp$/);
});

test.each([
  ['{\n"a": }', "line 2 is not JSON"],
  ['{"mcpServers": []}', '"mcpServers" is not an object'],
])("the broken settings %j are refused, and nothing is written", async (broken, cause) => {
  const repo = emptyProject().write({ ".mcp.json": broken });
  await expect(installAgent("claude", repo.root)).rejects.toThrow(`Cannot add to .mcp.json: ${cause}`);
  expect([repo.read(".mcp.json"), fs.existsSync(repo.path(".claude"))]).toEqual([broken, false]);
});
