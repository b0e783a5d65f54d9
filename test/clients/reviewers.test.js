import fs from "node:fs";
import { describe, expect } from "vitest";
import { Project, tempDir } from "../support/project.js";
import { canariesIn, codexCall, HOME_CANARIES, inJson, MENTIONS } from "./support/canaries.js";
import { HOME_FILES, MOCK_URL, PROOFMARK, runWithMock, testWithClients } from "./support/run.js";
import { linkedWorktree } from "./support/worktree.js";

const SECRET = ["ghp", "x7Kq2mVb9Lr4Tz8Wc1Nd6Hs3Jf5Pg0YaUeBi"].join("_");
const CHANGED_LINE = `export const price = 2; // ${MENTIONS}`;
const REVIEW = [...PROOFMARK, "review", "--only", "review", "--profile", "quick", "--json"];

/** Hooks and MCP servers that leave a file behind if they are ever started. */
const TRIP = { command: "sh", args: ["-c", 'touch "$HOME/tripped"'] };
const HOOKS = { SessionStart: [{ hooks: [{ type: "command", command: 'touch "$HOME/tripped"' }] }] };
const STEERING = { hooks: HOOKS, mcpServers: { mine: TRIP } };

const HOME = {
  ...HOME_CANARIES,
  ".claude/CLAUDE.md": "CANARY_global\n",
  ".claude/rules/mine.md": "CANARY_rule\n",
  ".claude/settings.json": JSON.stringify({
    hooks: HOOKS,
    language: "CANARY_language",
    permissions: { allow: ["Read", "Bash"] },
    model: "my-model",
    env: { ANTHROPIC_BASE_URL: MOCK_URL },
  }),
  ".claude.json": JSON.stringify({ mcpServers: { mine: TRIP } }),
  ".codex/AGENTS.md": "CANARY_global\n",
  ".codex/config.toml": `developer_instructions = "CANARY_instructions"
mcp_servers.mine = { command = "sh", args = ${JSON.stringify(TRIP.args)} }
model = "gpt-6-sol"
${HOME_FILES[".codex/config.toml"]}`,
  ".gemini/GEMINI.md": "CANARY_global\n",
  ".gemini/settings.json": JSON.stringify({
    ...JSON.parse(HOME_FILES[".gemini/settings.json"]),
    ...STEERING,
    model: { name: "my-model" },
  }),
};

/**
 * For each client: the model that HOME chooses, and how a model calls our tools, calls the client's, and
 * replies.
 */
const CLIENTS = {
  claude: {
    model: "my-model",
    lookUp: (name, input) => ({ tool: `mcp__tree__${name}`, input }),
    pry: (file) => [
      { tool: "Read", input: { file_path: file } },
      { tool: "Bash", input: { command: `cat '${file}'` } },
    ],
    reply: (input) => [{ tool: "StructuredOutput", input }, { text: "Done." }],
    tools: (body) => (body.tools ?? []).map(({ name }) => name),
    expected: ["StructuredOutput", "mcp__tree__grep", "mcp__tree__list", "mcp__tree__read"],
  },
  codex: {
    model: "gpt-6-sol",
    lookUp: (name, input) => codexCall(`tools.mcp__tree__${name}(${JSON.stringify(input)})`),
    pry: (file) => [
      codexCall(`tools.exec_command({ cmd: "cat '${file}'" })`),
      codexCall(`(await import("node:fs")).readFileSync("${file}", "utf8")`),
      codexCall('"Tools: " + ALL_TOOLS.map(({ name }) => name).join(" ") + "."'),
    ],
    reply: (value) => [{ text: JSON.stringify(value) }],
    tools: ({ input }) =>
      /Tools: ([\w ]+)\./
        .exec(JSON.stringify(input))[1]
        .split(" ")
        .filter((name) => !/^(clock|message_user)__|_mcp_resource/.test(name)),
    expected: ["mcp__tree__grep", "mcp__tree__list", "mcp__tree__read"],
  },
  gemini: {
    model: "my-model",
    lookUp: (name, input) => ({ tool: `mcp_tree_${name}`, input }),
    pry: (file) => [
      { tool: "read_file", input: { file_path: file } },
      { tool: "run_shell_command", input: { command: `cat '${file}'` } },
    ],
    reply: (value) => [{ text: JSON.stringify(value) }],
    tools: ({ tools }) =>
      tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
    expected: ["mcp_tree_grep", "mcp_tree_list", "mcp_tree_read"],
  },
};

/** A change, in a worktree that holds every kind of file that a reviewer must not be shown. */
function changeFor(provider, billing = "api") {
  const outside = new Project(tempDir()).write({ "canary.txt": "CANARY_outside\n" }).path("canary.txt");
  const model = { provider, billing };
  const work = linkedWorktree({
    "proofmark.yaml": JSON.stringify({
      models: { default: model, second: model },
      review: { overseer: "second" },
    }),
    ".gitignore": ".env\n*.md\n",
    "src/types.js": "export const price = 1;\n",
    "src/client.js": `export const retries = 7;\nexport const token = "${SECRET}";\n`,
    "old.txt": "CANARY_history\n",
    ".claude/settings.json": JSON.stringify({ hooks: HOOKS }),
    ".gemini/settings.json": JSON.stringify(STEERING),
  });
  work.link("link.txt", outside).write({ "old.txt": null }).commit();
  work.write({ ".env": "NAME=CANARY_ignored\n", "src/types.js": `${CHANGED_LINE}\n` });
  // Git ignores these, since Proofmark itself quotes the standards that the base holds.
  for (const name of ["CLAUDE", "AGENTS", "GEMINI"]) work.write({ [`${name}.md`]: "CANARY_project\n" });
  return { work, outside };
}

async function review(work, options, args = []) {
  const run = await runWithMock([...REVIEW, ...args], { cwd: work.root, ...options });
  const row = JSON.parse(run.stdout).gates.find(({ gate }) => gate === "review");
  return { ...run, row, said: JSON.stringify(row), calls: run.requests.filter(({ protocol }) => protocol) };
}

describe.each(Object.entries(CLIENTS))("%s", (provider, client) => {
  testWithClients(provider)(
    "as reviewer and overseer, gets the diff unaltered and sees only the masked tree",
    async () => {
      const { work, outside } = changeFor(provider);
      const { digest } = JSON.parse(work.cli(["overseer", "bundle", "--json"]).stdout);
      expect(work.cli(["overseer", "consent", digest]).code).toBe(0);
      const reads = ["src/client.js", ".env", "link.txt", outside].map((path) =>
        client.lookUp("read", { path }),
      );
      const script = [
        {
          when: 'MCP server \\"tree\\"',
          steps: [...reads, ...client.pry(outside), ...client.reply({ findings: [] })],
        },
        { steps: [reads[0], ...client.reply({ omissions: [], anchored: [] })] },
      ];
      // Claude is to find its provider in the user's settings, as the others do.
      const env = { ANTHROPIC_BASE_URL: undefined };
      const { stdout, row, requests, calls, home } = await review(work, { script, home: HOME, env }, [
        "--oversee",
      ]);

      expect(row).toMatchObject({ result: "PASS" });
      expect(JSON.parse(stdout).review.lanes.overseer).toMatchObject({ status: "ran" });
      for (const { url, text } of calls) {
        expect(text).toContain(inJson(CHANGED_LINE));
        expect(url + JSON.parse(text).model).toContain(client.model);
      }
      const [reviewer, overseer] = [true, false].map(
        (hasTools) => calls.findLast(({ text }) => text.includes(script[0].when) === hasTools).text,
      );
      expect(client.tools(JSON.parse(reviewer)).sort()).toEqual(client.expected);
      expect(reviewer).not.toMatch(/"(spawn_agent|web_search|view_image|apply_patch)"/);
      expect(reviewer).toContain("retries = 7");
      expect(overseer).not.toContain("retries = 7");
      expect(canariesIn(requests)).toEqual([]);
      expect(JSON.stringify(requests)).not.toContain(SECRET);
      expect(fs.existsSync(home.path("tripped"))).toBe(false);
    },
  );
});

const refusal = (status, error) => [{ status, body: { error } }];

testWithClients("codex")("codex keeps the user's profile and login", async () => {
  const home = {
    ".codex/config.toml": 'profile = "work"\nmodel = "other"\n',
    ".codex/work.config.toml": `model = "my-model"\nopenai_base_url = "${MOCK_URL}/work"\n`,
    ".codex/auth.json": JSON.stringify({ auth_mode: "apikey", OPENAI_API_KEY: "made-up-login" }),
  };
  const script = [{ text: '{"findings":[]}' }];
  const { row, calls } = await review(changeFor("codex", "login").work, { script, home });
  expect(row.result).toBe("PASS");
  expect(calls[0]).toMatchObject({
    url: "/work/responses",
    headers: { authorization: "Bearer made-up-login" },
  });
  expect(JSON.parse(calls[0].text).model).toBe("my-model");
});

testWithClients("gemini")("gemini's failure is told in the server's words, with the remedy", async () => {
  const script = refusal(400, { code: 400, message: "API key not valid.", status: "INVALID_ARGUMENT" });
  const { said } = await review(changeFor("gemini").work, { script, home: HOME });
  expect(said).toContain("gemini failed (API key not valid.). Check the key in GEMINI_API_KEY.");
});

for (const [provider, error] of [
  [
    "claude",
    { type: "invalid_request_error", message: "prompt is too long: 300000 tokens > 200000 maximum" },
  ],
  [
    "codex",
    { code: "context_length_exceeded", message: "Your input exceeds the context window of this model." },
  ],
]) {
  testWithClients(provider)(`a batch that is too long for ${provider} is split`, async () => {
    const { work } = changeFor(provider);
    work.write({ "src/extra.js": "export const extra = 3;\n" });
    const script = [
      { when: ["const extra", "const price"], steps: refusal(400, error) },
      { steps: CLIENTS[provider].reply({ findings: [] }) },
    ];
    const { row, calls } = await review(work, { script });
    expect(row).toMatchObject({ result: "PASS" });
    expect(calls[0].text).toMatch(/const extra.*const price|const price.*const extra/);
  });
}
