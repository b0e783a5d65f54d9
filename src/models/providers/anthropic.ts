import { createAnthropic } from "@ai-sdk/anthropic";
import type { Effort } from "../../config/config.ts";
import { THINKING_TOKENS } from "../effort.ts";
import type { ApiProvider } from "./provider.ts";

/** Up to 4.5, a model thinks for a given number of tokens. */
const TAKES_BUDGET = /claude-(3|[a-z]+-4(?![-.][6-9]))/;

/** The SDK trims the schema to Anthropic's subset, and offers it as a tool when it is past their limits. */
export const provider: ApiProvider = {
  baseUrl: "https://api.anthropic.com/v1",
  keyVariables: ["ANTHROPIC_API_KEY"],
  connect: (connection, model) => createAnthropic(connection).messages(model),
  // A tool's input that is streamed as it comes is not checked to be JSON.
  options: ({ model, effort }) => ({
    anthropic: { toolStreaming: false, ...(effort && thinking(model, effort)) },
  }),
  cacheMarker: { anthropic: { cacheControl: { type: "ephemeral" } } },
};

function thinking(model: string, effort: Effort): object {
  return TAKES_BUDGET.test(model)
    ? { thinking: { type: "enabled", budgetTokens: THINKING_TOKENS[effort] } }
    : { thinking: { type: "adaptive" }, effort };
}
