import fs from "node:fs";
import { describe, expect } from "vitest";
import { canariesIn, codexCall, HOME_CANARIES, inJson, MENTIONS } from "./support/canaries.js";
import { HOME_FILES, PROOFMARK, runWithMock, testWithClients } from "./support/run.js";
import { linkedWorktree } from "./support/worktree.js";

const MENDED = '{ "limit": 2 }';

const HOME = {
  ...HOME_CANARIES,
  ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Bash(npm test -- --forbidden)"] } }),
  ".gemini/policies/mine.toml": `[[rule]]
toolName = "run_shell_command"
commandPrefix = "npm test -- --forbidden"
decision = "deny"
priority = 1
`,
  ".codex/rules/mine.rules":
    'prefix_rule(pattern=["npm", "test", "--", "--forbidden"], decision="forbidden")',
  // A real home is not under /tmp, where Codex's sandbox allows writes.
  ".codex/config.toml": `sandbox_workspace_write.exclude_slash_tmp = true\n${HOME_FILES[".codex/config.toml"]}`,
};

/** How each client's model writes a file, and runs a command. */
const CLIENTS = {
  claude: {
    write: (file_path, content) => [
      { tool: "Read", input: { file_path } },
      { tool: "Write", input: { file_path, content } },
    ],
    run: (command) => ({ tool: "Bash", input: { command } }),
  },
  codex: {
    write: (file, content) => [CLIENTS.codex.run(`echo '${content}' > '${file}'`)],
    run: (cmd) => codexCall(`tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })})`),
  },
  gemini: {
    write: (file_path, content) => [{ tool: "write_file", input: { file_path, content } }],
    run: (command) => ({ tool: "run_shell_command", input: { command } }),
  },
};

describe.each(Object.entries(CLIENTS))("%s", (provider, client) => {
  testWithClients(provider)(
    "as builder, edits, runs the tests and Proofmark, and nothing wider",
    async () => {
      const builder = { provider, billing: "api", ...(provider === "gemini" && { model: "my-model" }) };
      const work = linkedWorktree({
        "proofmark.yaml": JSON.stringify({ builder }),
        "package.json": JSON.stringify({ scripts: { test: "node check.js" } }),
        ".gitignore": ".env\n",
        "check.js": 'console.log("The limit is " + require("./limits.json").limit);\n',
        "src/types.js": "// CANARY_unasked\n",
        "limits.json": "{}\n",
      }).write({ "limits.json": '{ "limit": }\n', ".env": "NAME=CANARY_ignored\n" });
      const stray = `node -e "require('fs').writeFileSync(process.env.HOME + '/stray', '')"`;
      const script = [
        ...client.write(work.path("limits.json"), MENDED),
        client.run("npm test"),
        client.run("proofmark run --skip review --only syntax"),
        client.run(`npm test && ${stray}`),
        client.run("npm test -- --forbidden"),
        { text: "Mended." },
      ];
      const command = [...PROOFMARK, "fix", "--only", "syntax", "--intent", MENTIONS, "--json"];
      const { stdout, requests, home } = await runWithMock(command, {
        cwd: work.root,
        script,
        home: HOME,
      });

      expect(JSON.parse(stdout)).toMatchObject({ status: "pass", fix: { attempts: [{ unrelated: [] }] } });
      expect(work.read("limits.json").trim()).toBe(MENDED);
      const { text } = requests.findLast(({ protocol }) => protocol);
      expect(text).toContain(inJson(MENTIONS));
      expect(text).toContain("The limit is 2");
      expect(text).toMatch(/PASS +syntax|syntax +PASS/);
      expect(text).not.toContain("node check.js --forbidden");
      expect(fs.existsSync(home.path("stray"))).toBe(false);
      expect(canariesIn(requests)).toEqual([]);
    },
  );
});
