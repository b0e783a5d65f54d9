import type { LanguageId } from "../../languages/language.ts";
import type { CallBackend } from "./backend.ts";

/** By the family of a language. */
// biome-ignore format: a blank line between them, so that additions merge
export const CALL_BACKENDS: Partial<Record<LanguageId, () => Promise<CallBackend>>> = {
  javascript: async () => (await import("./javascript/index.ts")).javascriptCalls,

  python: async () => (await import("./python/index.ts")).pythonCalls,

  go: async () => (await import("./go/index.ts")).goCalls,

  rust: async () => (await import("./rust/index.ts")).rustCalls,
};
