import { createGoogleGenerativeAI } from "@ai-sdk/google";
import type { ApiProvider } from "./provider.ts";

/** The SDK converts the schema to Google's subset of OpenAPI. */
export const provider: ApiProvider = {
  baseUrl: "https://generativelanguage.googleapis.com/v1beta",
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
  connect: (connection, model) => createGoogleGenerativeAI(connection).languageModel(model),
  schemaExcludesTools: true,
};
