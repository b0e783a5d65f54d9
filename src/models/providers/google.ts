import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { THINKING_TOKENS, takesThinkingBudget } from "../effort.ts";
import type { ApiProvider } from "./provider.ts";

/** The SDK converts the schema to Google's subset of OpenAPI. */
export const provider: ApiProvider = {
  baseUrl: "https://generativelanguage.googleapis.com/v1beta",
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
  connect: (connection, model) => createGoogleGenerativeAI(connection).languageModel(model),
  options({ model, effort }) {
    if (!effort) return undefined;
    const thinkingConfig = takesThinkingBudget(model)
      ? { thinkingBudget: THINKING_TOKENS[effort] }
      : { thinkingLevel: effort };
    return { google: { thinkingConfig } };
  },
  schemaExcludesTools: true,
};
