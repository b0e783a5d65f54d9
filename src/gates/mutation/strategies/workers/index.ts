import { messageOf } from "../../../../core/errors.ts";
import { runnerCallIn } from "../../../../testing/suites/calls.ts";
import { commandsOf } from "../../../../testing/suites/commands.ts";
import type { Suite } from "../../../../testing/suites/suite.ts";
import { findBuiltPackages } from "../../../../workspace/builds/rebuild.ts";
import type { MutantQueue } from "../../mutant-queue.ts";
import type { BatchResult, MutationJob, WorkerStrategy } from "../../strategy.ts";
import { runInWarmWorkers } from "./node/index.ts";
import { writingToPackages } from "./package-state.ts";
import { pytestStrategy } from "./pytest.ts";
import { jestStrategy, vitestStrategy } from "./work-queue.ts";

const WORKER_STRATEGIES: readonly WorkerStrategy[] = [
  ...["mocha", "node:test", "tape"].map(
    (runner): WorkerStrategy => ({
      runner,
      keepsPackages: true,
      run: (batch) => runInWarmWorkers(batch, runner),
    }),
  ),
  jestStrategy,
  pytestStrategy,
  vitestStrategy,
];

/** Lets the suite's worker strategy, if it has one, decide what it can of a round. */
export async function tryInWorkers(
  job: MutationJob,
  round: MutantQueue,
): Promise<Omit<BatchResult, "results">> {
  const { change, context, suite } = job;
  const strategy = context.config.mutation.fast ? strategyFor(suite) : undefined;
  if (!strategy) return { fallbackReasons: [] };
  await using session = await context.tests.open(change.tree, suite);
  const { workspace } = session;
  const [built] = findBuiltPackages(suite.builds ?? [], workspace);
  if (built) return { fallbackReasons: [`the tests load a build of ${built.name}`] };

  const lines = round.pending();
  try {
    const { results, ...rest } = await strategy.run({
      ...job,
      workspace,
      lines,
      exhaustive: round.exhaustive,
    });
    const survivors = lines.flat().filter(({ id }) => results.get(id)?.kind === "survived");
    if (strategy.keepsPackages)
      for (const { id } of writingToPackages(survivors, job.texts)) results.delete(id);
    for (const mutant of lines.flat()) {
      const result = results.get(mutant.id);
      if (result) round.record(mutant, result);
    }
    return rest;
  } catch (error) {
    context.signal.throwIfAborted();
    return { fallbackReasons: [`the fast path for ${strategy.runner} failed (${messageOf(error)})`] };
  }
}

function strategyFor(suite: Suite): WorkerStrategy | undefined {
  const [call, ...others] = commandsOf(suite).flatMap((command) => runnerCallIn(command) ?? []);
  return others.length > 0 ? undefined : WORKER_STRATEGIES.find(({ runner }) => runner === call?.runner.name);
}
