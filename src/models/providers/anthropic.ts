import { createAnthropic } from "@ai-sdk/anthropic";
import type { ApiProvider } from "./provider.ts";

/** The SDK trims the schema to Anthropic's subset, and offers it as a tool when it is past their limits. */
export const provider: ApiProvider = {
  baseUrl: "https://api.anthropic.com/v1",
  keyVariables: ["ANTHROPIC_API_KEY"],
  connect: (connection, model) => createAnthropic(connection).messages(model),
  cacheMarker: { anthropic: { cacheControl: { type: "ephemeral" } } },
};
