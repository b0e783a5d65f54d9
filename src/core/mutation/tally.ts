import type { GateResult } from "../gates.ts";
import { count } from "../text.ts";
import type { MutantCounts } from "./mutant.ts";

export const NONE_COMPILED =
  "No mutant compiled, so the tests of the changed lines were not put to the proof.";

/** The counts of a result, and the same in words. */
export function tally(
  { killed, survived, uncovered }: Omit<MutantCounts, "total">,
  invalid: number,
): Pick<GateResult, "mutants" | "invalidMutants" | "summary"> {
  const total = killed + survived + uncovered;
  const parts = [
    total > 0 && `${killed} of ${count(total, "mutant")} killed`,
    invalid > 0 && `${invalid} did not compile`,
  ];
  return {
    mutants: { total, killed, survived, uncovered },
    ...(invalid > 0 && { invalidMutants: invalid }),
    summary: parts.filter(Boolean).join(", ") || undefined,
  };
}

/** The result of a shard that was given no mutants. It has counts, unlike that of a shard that could not run. */
export function emptyShare(): GateResult {
  const counts = tally({ killed: 0, survived: 0, uncovered: 0 }, 0);
  return { findings: [], skipped: "the other shards have all the mutants", ...counts };
}
