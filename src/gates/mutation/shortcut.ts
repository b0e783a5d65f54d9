import { messageOf } from "../../core/errors.ts";
import { runnerCallIn } from "../../testing/suites/calls.ts";
import { commandsOf } from "../../testing/suites/rewrite-script.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import { findBuiltPackages } from "../../workspace/builds/rebuild.ts";
import type { MutationJob } from "./job.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import { writingToPackages } from "./strategies/workers/package-state.ts";
import { WORKER_STRATEGIES } from "./strategies/workers/registry.ts";
import type { BatchResult, WorkerStrategy } from "./strategy.ts";

/** Lets the suite's fast path, if it has one, decide what it can of a round. */
export async function tryFastPath(
  job: MutationJob,
  round: MutantQueue,
): Promise<Omit<BatchResult, "results">> {
  const { change, context, suite } = job;
  const fastPath = context.config.mutation.fast ? fastPathOf(suite) : undefined;
  if (!fastPath) return { fallbackReasons: [] };
  const lines = round.pending();
  try {
    const { results: fates, ...rest } = await context.withWorkspace(
      change.tree,
      async (workspace): Promise<BatchResult> => {
        const [built] = findBuiltPackages(suite.builds ?? [], workspace);
        if (built)
          return { results: new Map(), fallbackReasons: [`the tests load a build of ${built.name}`] };
        return fastPath.run({ ...job, workspace, lines, exhaustive: round.exhaustive });
      },
    );
    const survivors = lines.flat().filter(({ id }) => fates.get(id)?.kind === "survived");
    if (fastPath.keepsPackages)
      for (const { id } of writingToPackages(survivors, job.texts)) fates.delete(id);
    for (const mutant of lines.flat()) {
      const fate = fates.get(mutant.id);
      if (fate) round.record(mutant, fate);
    }
    return rest;
  } catch (error) {
    context.signal.throwIfAborted();
    return { fallbackReasons: [`the fast path for ${fastPath.runner} failed (${messageOf(error)})`] };
  }
}

function fastPathOf(suite: Suite): WorkerStrategy | undefined {
  const [call, ...others] = commandsOf(suite).flatMap((command) => runnerCallIn(command) ?? []);
  return others.length > 0 ? undefined : WORKER_STRATEGIES.find(({ runner }) => runner === call?.runner.name);
}
