import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { ApiProvider } from "./provider.ts";

export const provider: ApiProvider = {
  // The server could be anyone's, so it gets only a key that `apiKeyEnv` names.
  keyVariables: [],
  connect: (connection, model) =>
    // Without supportsStructuredOutputs the SDK drops the schema, and without includeUsage a stream has no counts.
    createOpenAICompatible({
      ...connection,
      name: "server",
      supportsStructuredOutputs: true,
      includeUsage: true,
    }).chatModel(model),
  // Hosts that have a strict mode reject optional fields in it. Local servers enforce the schema either way.
  options: ({ effort }) => ({ server: { strictJsonSchema: false, reasoningEffort: effort } }),
};
