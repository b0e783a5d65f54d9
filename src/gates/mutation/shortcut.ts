import { messageOf } from "../../core/errors.ts";
import type { Campaign } from "../../core/mutation/campaign.ts";
import { withOutput } from "../../tools/suites/builds.ts";
import { runnerCallIn } from "../../tools/suites/calls.ts";
import { commandsOf } from "../../tools/suites/plan.ts";
import type { Suite } from "../../tools/suites/suite.ts";
import type { FastPath, FastResult } from "./fast/fast-path.ts";
import { writingToPackages } from "./fast/package-state.ts";
import { FAST_PATHS } from "./fast/registry.ts";
import type { Job } from "./job.ts";

/** Lets the suite's fast path, if it has one, decide what it can of a round. */
export async function tryFastPath(job: Job, round: Campaign): Promise<Omit<FastResult, "fates">> {
  const { change, context, suite } = job;
  const fastPath = context.config.mutation.fast ? fastPathOf(suite) : undefined;
  if (!fastPath) return { doubts: [] };
  const lines = round.open();
  try {
    const { fates, ...rest } = await context.withWorkspace(
      change.tree,
      async (workspace): Promise<FastResult> => {
        const [built] = withOutput(suite.builds ?? [], workspace);
        if (built) return { fates: new Map(), doubts: [`the tests load a build of ${built.name}`] };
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
    return { doubts: [`the fast path for ${fastPath.runner} failed (${messageOf(error)})`] };
  }
}

function fastPathOf(suite: Suite): FastPath | undefined {
  const [call, ...others] = commandsOf(suite).flatMap((command) => runnerCallIn(command) ?? []);
  return others.length > 0 ? undefined : FAST_PATHS.find(({ runner }) => runner === call?.runner.name);
}
