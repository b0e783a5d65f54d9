import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { hostNamed } from "../../../src/hooks/agents/hosts/index.ts";
import { installAgent } from "../../../src/hooks/agents/install/install.ts";
import { withJsonServer } from "../../../src/hooks/agents/install/settings.ts";
import { checkoutRoot, emptyProject } from "../../support/project.js";
import { toolEvent } from "./support.js";

test.each([
  ["claude", "PreToolUse", "Bash", 30],
  ["codex", "PreToolUse", "Bash", 30],
  ["gemini", "BeforeTool", "run_shell_command", 30_000],
  ["cursor", "beforeShellExecution", undefined, 30],
])("%s gets a hook that runs, and nothing the second time", async (name, event, tool, seconds) => {
  const repo = emptyProject().link("node_modules/proofmark", checkoutRoot);
  const { hooksFile, mcpFile, skillsFolder } = hostNamed(name);
  const { changes } = await installAgent(name, repo.root);
  expect(changes.map(({ file }) => file)).toEqual(
    expect.arrayContaining([hooksFile, mcpFile, `${skillsFolder}/proofmark/SKILL.md`]),
  );
  expect(await installAgent(name, repo.root)).toEqual({ changes: [], notes: [] });

  const [entry] = JSON.parse(repo.read(hooksFile)).hooks[event];
  const { command, timeout } = entry.hooks?.[0] ?? entry;
  const env = { ...process.env, CLAUDE_PROJECT_DIR: repo.root, GEMINI_PROJECT_DIR: repo.root };
  const input = JSON.stringify(toolEvent(repo.root, tool, { command: "git commit -n" }, event));
  expect(spawnSync(command, { shell: true, cwd: repo.root, env, input }).stdout.toString()).toContain(
    '"deny"',
  );
  expect(timeout).toBe(seconds);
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
  expect(commands).toEqual(["say done", expect.stringMatching(/ hook claude$/)]);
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
    const text = withJsonServer(`{\n${theirs}\n}\n`, { command: "node", args: [word, "mcp"] });
    expect(text).toContain(line);
    expect(text).toContain(theirs);
  },
);

test("Codex's TOML gains a table and loses nothing", async () => {
  const theirs = '# Ours\n[mcp_servers.docs]\ncommand = "docs"';
  const repo = emptyProject().write({ ".codex/config.toml": theirs });
  await installAgent("codex", repo.root);
  expect(repo.read(".codex/config.toml")).toContain(theirs);
  expect(parseToml(repo.read(".codex/config.toml")).mcp_servers.proofmark.args.at(-1)).toBe("mcp");
});

test.each([
  ['{\n"a": }', "line 2 is not JSON"],
  ['{"mcpServers": []}', '"mcpServers" is not an object'],
])("the broken settings %j are refused, and nothing is written", async (broken, cause) => {
  const repo = emptyProject().write({ ".mcp.json": broken });
  await expect(installAgent("claude", repo.root)).rejects.toThrow(`Cannot add to .mcp.json: ${cause}`);
  expect([repo.read(".mcp.json"), fs.existsSync(repo.path(".claude"))]).toEqual([broken, false]);
});
