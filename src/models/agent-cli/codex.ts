import * as z from "zod";
import { linesOf } from "../../core/text.ts";
import type { AgentCli, AgentCliAccess } from "./agent-cli.ts";

const LIMITS: Record<AgentCliAccess, string[]> = {
  none: ["--sandbox", "read-only", "-c", "features.shell_tool=false"],
  read: ["--sandbox", "read-only"],
};

const EVENT = z.object({
  type: z.string(),
  message: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
});

/** Its --output-schema is of no use here: it is strict, and so rejects optional fields. */
export const codex: AgentCli = {
  args: (access) => [
    "exec",
    ...LIMITS[access],
    ...["--ephemeral", "--ignore-user-config", "--skip-git-repo-check", "--json"],
    ...["-c", "features.hooks=false"],
    ...["-c", "project_doc_max_bytes=0"],
    ...["-c", 'web_search="disabled"'],
    "-",
  ],
  loginVariables: [],
  billingVariables: ["CODEX_API_KEY", "OPENAI_API_KEY"],
  read(stdout) {
    const events = linesOf(stdout)
      .filter((line) => line.startsWith("{"))
      .map((line) => EVENT.parse(JSON.parse(line)));
    const end = events.findLast(({ type }) => type === "turn.completed");
    const complaint = events.findLast(({ error, message }) => error ?? message);
    if (!end && !complaint) throw new Error("The turn has no end.");
    return {
      text: events.findLast(({ item }) => item?.type === "agent_message")?.item?.text ?? "",
      tokens: { input: end?.usage?.input_tokens ?? 0, output: end?.usage?.output_tokens ?? 0 },
      // It also reports errors from which it recovers.
      error: end ? undefined : (complaint?.error?.message ?? complaint?.message),
    };
  },
};
