import type { Finding } from "../../core/finding.ts";
import { toFindings } from "../../core/fingerprint.ts";
import type { GateResult, Profile } from "../../core/gates.ts";
import { distinctBy, sumOf } from "../../core/lists.ts";
import { NONE_COMPILED, tally } from "../../core/mutation/tally.ts";
import { isBlocking } from "../../core/policy.ts";
import { nameOfShard, type Shard, type ShardRecord } from "../../core/shard.ts";
import { applyWaivers, type ChangeWaivers } from "../../core/waiver.ts";
import { type GateOutcome, rowOf } from "../outcome.ts";
import type { ShardVerdict } from "./match.ts";

type MutationShare = NonNullable<ShardRecord["mutation"]> & { shard: Shard };

/** Rules on all the shares as one result, as the pipeline would have. Undefined if no shard had one. */
export function joinMutation(
  parts: readonly ShardVerdict[],
  profile: Profile,
  waivers: ChangeWaivers,
): GateOutcome | undefined {
  const shares = parts.flatMap(({ shard }) => (shard.mutation ? { ...shard.mutation, shard } : []));
  const [first] = shares;
  if (!first) return undefined;
  const result = joined(shares, first.result);
  const identified = toFindings(result.findings, {
    gate: "mutation",
    // There may be no repository here. A mutant's id is taken from its subject, and its excerpt from its shard.
    linesOf: () => [],
    isBlocking: (observation) => isBlocking(observation, first.mode, profile),
  });
  const { findings, waived } = applyWaivers(withExcerpts(identified, parts), waivers);
  const rows = parts.flatMap(({ gates }) => gates.filter(({ gate }) => gate === "mutation"));
  const row = rowOf("mutation", result, findings, Math.max(...rows.map(({ ms }) => ms)));
  return { row, findings, waived };
}

function joined(shares: readonly MutationShare[], first: GateResult): GateResult {
  const results = shares.map(({ result }) => result);
  const worked = results.filter(({ skipped }) => skipped === undefined);
  const counted = results.flatMap(({ mutants }) => mutants ?? []);
  const counts = {
    killed: sumOf(counted, ({ killed }) => killed),
    survived: sumOf(counted, ({ survived }) => survived),
    uncovered: sumOf(counted, ({ uncovered }) => uncovered),
  };
  const invalid = sumOf(results, ({ invalidMutants = 0 }) => invalidMutants);
  const gathered = <T>(listOf: (result: GateResult) => T[] | undefined): T[] =>
    distinctBy(
      results.flatMap((result) => listOf(result) ?? []),
      JSON.stringify,
    );
  const noneCompiled = worked.every(({ gaps }) => gaps?.includes(NONE_COMPILED));
  const gaps = gathered(({ gaps }) => gaps).filter((gap) => noneCompiled || gap !== NONE_COMPILED);
  const hasCounts = (worked.length > 0 ? worked : results).some(({ mutants }) => mutants);
  return {
    findings: results.flatMap(({ findings }) => findings),
    ...(hasCounts && tally(counts, invalid)),
    skipped: worked.length === 0 ? first.skipped : undefined,
    waiting: results.find(({ waiting }) => waiting)?.waiting,
    gaps: [...gaps, ...untried(shares)],
    faults: gathered(({ faults }) => faults),
    leftOut: gathered(({ leftOut }) => leftOut),
    tools: gathered(({ tools }) => tools),
    cached: results.every(({ cached }) => cached),
  };
}

/** A share that was passed over where others were not, as when the tests failed on one machine alone. */
function untried(shares: readonly MutationShare[]): string[] {
  const passedOver = shares.filter(({ result }) => result.skipped !== undefined && !result.mutants);
  if (passedOver.length === shares.length) return [];
  return passedOver.map(
    ({ shard, result }) => `The mutants of shard ${nameOfShard(shard)} were not tried: ${result.skipped}.`,
  );
}

function withExcerpts(findings: readonly Finding[], parts: readonly ShardVerdict[]): Finding[] {
  const placeOf = ({ file, line }: Finding): string => `${line} ${file}`;
  const shown = parts.flatMap(({ findings, waived = [] }) => [...findings, ...waived]);
  const excerpts = new Map(
    shown.filter(({ gate }) => gate === "mutation").map((finding) => [placeOf(finding), finding.excerpt]),
  );
  return findings.map((finding) => {
    const excerpt = excerpts.get(placeOf(finding));
    return excerpt ? { ...finding, excerpt } : finding;
  });
}
