import type { ReviewSummary } from "../../core/review/summary.ts";

type Tokens = ReviewSummary["tokens"];

/** What a million tokens cost, by the name that a verdict gives the model. */
export type ModelPrices = ReadonlyMap<string, Tokens>;

export function costOf({ input, output }: Tokens, price: Tokens | undefined): number | undefined {
  return price && (input * price.input + output * price.output) / 1e6;
}

/** Calls outside the passes, such as the verifiers', are counted together, and so priced as the reviewer's. */
export function costOfReview(
  review: ReviewSummary,
  prices: ModelPrices,
  reviewer?: string,
): number | undefined {
  const passes = review.passes ?? [];
  const outside = (side: keyof Tokens): number =>
    passes.reduce((left, { tokens }) => left - tokens[side], review.tokens[side]);
  const costs = [
    costOf({ input: outside("input"), output: outside("output") }, prices.get(reviewer ?? "")),
    ...passes.map(({ tokens, model }) => costOf(tokens, prices.get(model))),
  ].filter((cost) => cost !== undefined);
  return costs.length > 0 ? costs.reduce((sum, cost) => sum + cost) : undefined;
}
