import { createOpenAI } from "@ai-sdk/openai";
import type { ApiProvider } from "./provider.ts";

export const provider: ApiProvider = {
  baseUrl: "https://api.openai.com/v1",
  keyVariables: ["OPENAI_API_KEY"],
  connect: (connection, model) => createOpenAI(connection).responses(model),
  options: ({ effort }) => ({
    openai: {
      // Strict mode rejects optional fields and maps, and replies have both.
      strictJsonSchema: false,
      // Otherwise the user's code is kept in their account's response history.
      store: false,
      // Unforced, the SDK drops the effort for a model whose name it does not know.
      ...(effort && { reasoningEffort: effort, forceReasoning: true }),
    },
  }),
};
