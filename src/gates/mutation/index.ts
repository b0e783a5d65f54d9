import { type GateResult, skipped } from "../../core/gates.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { emptyShare, NONE_COMPILED } from "../../core/mutation/tally.ts";
import { shareOf } from "../../core/shard.ts";
import { count } from "../../core/text.ts";
import { describeUncovered } from "../../testing/suites/faults.ts";
import type { Gate, GateContext, GateInput } from "../gate.ts";
import { tryDeletedTests, withDeletions } from "./deleted-tests/index.ts";
import { countKills, describeNotBuilt, describeResults } from "./findings.ts";
import { withInheritedLast } from "./inherited.ts";
import { MutantQueue } from "./mutant-queue.ts";
import { ResultsBySuite, reaches } from "./results-by-suite.ts";
import { runRounds } from "./rounds.ts";
import { BudgetEndedError, UnusableSuiteError } from "./strategy.ts";
import type { SuiteMutationRun } from "./suite-mutation-run.ts";
import { NOTHING_TO_BREAK, targetsOf } from "./targets.ts";
import { findWitnesses } from "./witnesses.ts";

type Remarks = Required<Pick<GateResult, "gaps" | "faults">>;

/** Breaks each changed line, and reports the breaks that no test notices. */
export const mutation: Gate = async (change, context) => {
  const { config } = context;
  const { engine } = config.mutation;
  if (engine !== "built-in")
    return (await import("./strategies/external/index.ts")).runExternalEngine(engine, change, context);
  const deadline = performance.now() + config.mutation.budget * 1000;
  const result = await mutateChangedLines({ change, context }, deadline);
  return withDeletions(result, await tryDeletedTests({ change, context }, deadline), context);
};

async function mutateChangedLines({ change, context }: GateInput, deadline: number): Promise<GateResult> {
  const { config } = context;
  const { mutants: all, texts, leftOut, gaps } = targetsOf(change, config.mutation);
  const mutants = config.profile === "strict" ? all : withInheritedLast(all, change);
  if (mutants.length === 0) return { ...skipped(NOTHING_TO_BREAK), leftOut, gaps };

  // A line stays in one shard, since its mutants are tried in turn until one lives.
  const share = shareOf(new MutantQueue(mutants, true).lines, (line) => line.length, context.share).flat();
  if (share.length === 0) return { ...emptyShare(), leftOut, gaps };

  const suites = await context.tests.suites(change.tree, config.mutation.testCommand);
  const results = new ResultsBySuite(share, suites, config.mutation.exhaustive);
  const runs = await runRounds(results, { change, context, texts, deadline });

  const result = describeResults(results.queue, texts, await findWitnesses(results.queue, texts, context));
  const untested = [...texts.keys()].filter((file) => !suites.some((suite) => reaches(suite, file)));
  const left = results.queue.pending().flat();
  const remarks = explainUndecided(left, runs, context);
  remarks.gaps.push(...describeNotBuilt(results.queue));
  if (remarks.gaps.length === 0 && left.length === 0 && result.mutants?.total === 0 && result.invalidMutants)
    remarks.gaps.push(NONE_COMPILED);
  return {
    ...result,
    killedBy: countKills(results.queue),
    leftOut,
    gaps: [...gaps, ...describeUncovered(untested), ...remarks.gaps],
    faults: remarks.faults,
    provisional: left.length > 0,
  };
}

/** Why mutants were left undecided. */
function explainUndecided(
  left: readonly Mutant[],
  runs: readonly SuiteMutationRun[],
  { config, after }: GateContext,
): Remarks {
  const remarks: Remarks = { gaps: [], faults: [] };
  const isStrict = config.profile === "strict";
  const files = [...new Set(left.map(({ file }) => file))];
  const needed = runs.filter(({ job }) => files.some((file) => job.texts.has(file)));
  for (const { stop } of needed) {
    if (!(stop instanceof UnusableSuiteError)) continue;
    // An old or flaky failure that the tests gate lets by must not stop the change here.
    const isTolerated =
      stop.kind === "lack" || (stop.kind === "baseline" && after.includes("tests") && !isStrict);
    remarks[isTolerated ? "gaps" : "faults"].push(stop.message);
  }

  const late = needed.filter(({ stop }) => stop instanceof BudgetEndedError);
  const untried = left.filter(({ file }) => late.some(({ job }) => job.texts.has(file)));
  if (late.length > 0) {
    const sentences = [
      `The budget of ${config.mutation.budget} s ended with ${count(untried.length, "mutant")} left to try.`,
      ...late.map(({ stop }) => stop?.message),
      ...late
        .flatMap(({ fallbackReasons }) => [...fallbackReasons].slice(0, 1))
        .map((reason) => `It was slow because ${reason}.`),
      "Raise mutation.budget, divide the run with --shard, or make the change smaller.",
    ];
    remarks[isStrict ? "faults" : "gaps"].push(sentences.filter(Boolean).join(" "));
  }
  return remarks;
}
