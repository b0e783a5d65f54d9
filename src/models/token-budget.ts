import type { TokenCounts } from "./model.ts";

const CHARACTERS_PER_TOKEN = 4;

function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

/** Counts one run's calls to every model, and holds them to its budget. */
export class TokenBudget {
  /** Tokens as the backends counted them. Estimates count against the budget only. */
  readonly usage = { calls: 0, tokens: { input: 0, output: 0 } };
  readonly limit: number;
  #spent = 0;

  constructor(budget = Number.POSITIVE_INFINITY) {
    this.limit = budget;
  }

  canAfford(tokens: number): boolean {
    return this.#spent + tokens <= this.limit;
  }

  /** Sets a prompt's cost aside, so that calls made side by side cannot each take the last of the budget. */
  reserve(prompt: string): boolean {
    if (!this.canAfford(estimateTokens(prompt))) return false;
    this.#spent += estimateTokens(prompt);
    this.usage.calls++;
    return true;
  }

  /** Replaces what was set aside with what the call cost. */
  settle(prompt: string, reply: string, { input, output }: TokenCounts): void {
    this.usage.tokens.input += input;
    this.usage.tokens.output += output;
    this.#spent += (input > 0 ? input - estimateTokens(prompt) : 0) + (output || estimateTokens(reply));
  }
}
