import type { Suite } from "../../testing/suites/suite.ts";
import { type ResultsBySuite, reaches } from "./results-by-suite.ts";
import type { MutationJob } from "./strategy.ts";
import { SuiteMutationRun } from "./suite-mutation-run.ts";
import { TestOrder } from "./test-order.ts";

const STRICT_CONTROL_RUNS = 3;

/** What the jobs of all suites have in common. */
export type SharedJob = Pick<MutationJob, "change" | "context" | "texts" | "testFiles" | "deadline">;

export async function jobFor(suite: Suite, shared: SharedJob): Promise<MutationJob> {
  const { change, context, texts } = shared;
  const job = { ...shared, suite, texts: new Map([...texts].filter(([file]) => reaches(suite, file))) };
  return {
    ...job,
    controlRuns: context.config.profile === "strict" ? STRICT_CONTROL_RUNS : 1,
    baseline: await context.tests.recall({ tree: change.tree, suite }),
    order: await TestOrder.load(job),
  };
}

/** A kill in a later suite opens a line's next mutant to the earlier ones, so this goes round until none has work. */
export async function runRounds(results: ResultsBySuite, shared: SharedJob): Promise<SuiteMutationRun[]> {
  await shared.context.tests.takeTurn();
  const runs = await Promise.all(
    results.suites.map(async (suite) => new SuiteMutationRun(await jobFor(suite, shared))),
  );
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
  return runs;
}
