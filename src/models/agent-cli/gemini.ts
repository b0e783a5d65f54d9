import * as z from "zod";
import type { AgentCli, AgentCliAccess } from "./agent-cli.ts";

const TOOLS: Record<AgentCliAccess, string[]> = {
  none: [],
  read: ["read_file", "list_directory", "glob", "grep_search"],
};

const POLICY = ".gemini/proofmark-policy.toml";

const tally = z.number().default(0);
const usage = z.object({ tokens: z.object({ prompt: tally, candidates: tally, thoughts: tally }) });

const RESULT = z.object({
  response: z.string().nullish(),
  error: z.object({ message: z.string() }).nullish(),
  stats: z.object({ models: z.record(z.string(), usage) }).optional(),
});

function rule(tool: string, decision: "allow" | "deny", priority: number): string {
  return `[[rule]]\ntoolName = "${tool}"\ndecision = "${decision}"\npriority = ${priority}\n`;
}

/** Plan mode is not read-only: a headless run leaves it unasked, and may then do anything. Hence a policy. */
export const gemini: AgentCli = {
  args: () => [
    ...["--approval-mode", "default"],
    ...["--policy", POLICY],
    ...["--extensions", "none"],
    ...["--output-format", "json"],
    ...["-p", "Do the task above."],
  ],
  files: (access) => ({
    [POLICY]: [rule("*", "deny", 998), ...TOOLS[access].map((tool) => rule(tool, "allow", 999))].join("\n"),
    ".gemini/settings.json": JSON.stringify({ hooksConfig: { enabled: false }, skills: { enabled: false } }),
  }),
  // A headless run stops in an untrusted folder. The only settings in this one are those above.
  env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  loginVariables: [],
  billingVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  read(stdout) {
    const { response, error, stats } = RESULT.parse(JSON.parse(stdout.slice(stdout.search(/^\{/m))));
    const tokens = { input: 0, output: 0 };
    for (const { tokens: used } of Object.values(stats?.models ?? {})) {
      tokens.input += used.prompt;
      tokens.output += used.candidates + used.thoughts;
    }
    return { text: response ?? "", tokens, error: error?.message };
  },
};
