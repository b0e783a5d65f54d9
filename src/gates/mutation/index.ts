import { type GateResult, skipped } from "../../core/gates.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { emptyShare, NONE_COMPILED } from "../../core/mutation/tally.ts";
import { shareOf } from "../../core/shard.ts";
import { count } from "../../core/text.ts";
import { describeUncovered } from "../../testing/suites/faults.ts";
import type { Gate, GateContext } from "../gate.ts";
import { countKills, describeNotBuilt, describeResults } from "./findings.ts";
import { MutantQueue } from "./mutant-queue.ts";
import { ResultsBySuite, reaches } from "./results-by-suite.ts";
import { BudgetEndedError, UnusableSuiteError } from "./strategy.ts";
import { SuiteMutationRun } from "./suite-mutation-run.ts";
import { NOTHING_TO_BREAK, targetsOf } from "./targets.ts";
import { TestOrder } from "./test-order.ts";
import { findWitnesses } from "./witnesses.ts";

const STRICT_CONTROL_RUNS = 3;

type Remarks = Required<Pick<GateResult, "gaps" | "faults">>;

/** Breaks each changed line, and reports the breaks that no test notices. */
export const mutation: Gate = async (change, context) => {
  const { config } = context;
  const { engine } = config.mutation;
  if (engine !== "built-in")
    return (await import("./strategies/external/index.ts")).runExternalEngine(engine, change, context);
  const deadline = performance.now() + config.mutation.budget * 1000;
  const { mutants, texts, leftOut, gaps } = targetsOf(change, config.mutation);
  if (mutants.length === 0) return { ...skipped(NOTHING_TO_BREAK), leftOut, gaps };

  // A line stays in one shard, since its mutants are tried in turn until one lives.
  const share = shareOf(new MutantQueue(mutants, true).lines, (line) => line.length, context.share).flat();
  if (share.length === 0) return { ...emptyShare(), leftOut, gaps };

  const suites = await context.tests.suites(change.tree, config.mutation.testCommand);
  const results = new ResultsBySuite(share, suites, config.mutation.exhaustive);
  const controlRuns = config.profile === "strict" ? STRICT_CONTROL_RUNS : 1;
  await context.tests.takeTurn();
  const runs = await Promise.all(
    results.suites.map(async (suite) => {
      const job = {
        change,
        context,
        suite,
        texts: new Map([...texts].filter(([file]) => reaches(suite, file))),
      };
      const baseline = await context.tests.recall({ tree: change.tree, suite });
      return new SuiteMutationRun({
        ...job,
        controlRuns,
        baseline,
        deadline,
        order: await TestOrder.load(job),
      });
    }),
  );
  await runRounds(results, runs);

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
};

/** A kill in a later suite opens a line's next mutant to the earlier ones, so this goes round until none has work. */
async function runRounds(results: ResultsBySuite, runs: readonly SuiteMutationRun[]): Promise<void> {
  for (let hasWorked = true; hasWorked; ) {
    hasWorked = false;
    for (const run of runs) {
      const round = results.roundFor(run.job.suite);
      if (run.stop || round.pending().length === 0) continue;
      await run.runRound(round);
      results.record(run.job.suite, round);
      hasWorked = true;
    }
  }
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
