import { distinctBy } from "../lists.ts";
import { clip, squeeze } from "../text.ts";

/** What reviews have learned about the codebase. It is committed, and read from the base. */
export const LEARNED_FILE = ".proofmark/learned.md";

const MOST_FACTS = 3;
const LONGEST_FACT = 300;

/** The first few different facts, each on one short line. */
export function tidyFacts(facts: readonly string[]): string[] {
  const lines = facts.map((fact) => clip(squeeze(fact), LONGEST_FACT)).filter(Boolean);
  return distinctBy(lines, (line) => line).slice(0, MOST_FACTS);
}
