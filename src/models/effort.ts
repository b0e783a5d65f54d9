import type { Effort } from "../config/config.ts";

/** What each effort comes to, for older models that take a number of tokens. All of those accept these. */
export const THINKING_TOKENS: Record<Effort, number> = {
  none: 0,
  minimal: 512,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 30_000,
};

/** Gemini 2 takes a number of tokens and its successors a level. Each rejects the other's. */
export function takesThinkingBudget(geminiModel: string): boolean {
  return /gemini-2/.test(geminiModel);
}
