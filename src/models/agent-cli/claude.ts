import * as z from "zod";
import type { AgentCli, AgentCliAccess } from "./agent-cli.ts";

const TOOLS: Record<AgentCliAccess, string> = { none: "", read: "Read,Grep,Glob" };

const tally = z.number().default(0);

const RESULT = z.object({
  subtype: z.string(),
  is_error: z.boolean().optional(),
  result: z.string().default(""),
  structured_output: z.unknown().optional(),
  usage: z
    .object({
      input_tokens: tally,
      cache_creation_input_tokens: tally,
      cache_read_input_tokens: tally,
      output_tokens: tally,
    })
    .prefault({}),
});

export const claude: AgentCli = {
  args: (access) => [
    "-p",
    // No hooks, plugins or instruction files. Unlike --bare, it keeps the user's login.
    "--safe-mode",
    ...["--tools", TOOLS[access]],
    ...["--permission-mode", "dontAsk"],
    "--no-session-persistence",
    ...["--output-format", "json"],
  ],
  schemaFlag: "--json-schema",
  // Set inside a session, where it stops another from starting.
  env: { CLAUDECODE: undefined },
  loginVariables: ["CLAUDE_CODE_OAUTH_TOKEN"],
  billingVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  read(stdout) {
    // With the user's `verbose` setting on, the result is the last of a list of messages.
    const last: unknown = [JSON.parse(stdout)].flat().at(-1);
    const { subtype, is_error, result, structured_output, usage } = RESULT.parse(last);
    const cached = usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
    return {
      text: structured_output ? JSON.stringify(structured_output) : result,
      tokens: { input: usage.input_tokens + cached, output: usage.output_tokens },
      error: is_error || subtype !== "success" ? result || subtype : undefined,
    };
  },
};
