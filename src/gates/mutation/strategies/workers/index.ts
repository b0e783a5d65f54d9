import { messageOf } from "../../../../core/errors.ts";
import { groupBy } from "../../../../core/lists.ts";
import type { Mutant, MutantResult } from "../../../../core/mutation/mutant.ts";
import { listSome } from "../../../../core/text.ts";
import type { TestSession } from "../../../../testing/session.ts";
import { runnerCallIn } from "../../../../testing/suites/calls.ts";
import { withoutCheckers } from "../../../../testing/suites/checkers.ts";
import { commandsOf } from "../../../../testing/suites/commands.ts";
import type { Suite } from "../../../../testing/suites/suite.ts";
import { findBuiltPackages } from "../../../../workspace/builds/rebuild.ts";
import { confirmUnloaded } from "../../canary.ts";
import { openConfined } from "../../confinement.ts";
import type { MutantQueue } from "../../mutant-queue.ts";
import type { BatchResult, MutantBatch, MutationJob, WorkerStrategy } from "../../strategy.ts";
import { SINGLE_BUILD_STRATEGIES } from "../single-build/index.ts";
import { runInWarmWorkers } from "./node/index.ts";
import { writingToPackages } from "./package-state.ts";
import { pytestStrategy } from "./pytest.ts";
import { jestStrategy, vitestStrategy } from "./work-queue.ts";
import { findWrappedRunner } from "./wrapped-runner.ts";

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
  ...SINGLE_BUILD_STRATEGIES,
];

/** A crash may be caught where it happens, so a few places are tried. */
const CANARIES_PER_FILE = 3;

/** Lets the suite's worker strategy, if it has one, decide what it can of a round. */
export async function tryInWorkers(
  job: MutationJob,
  round: MutantQueue,
): Promise<Pick<BatchResult, "coveredBy" | "fallbackReasons" | "wasUnhindered">> {
  const { context, suite } = job;
  const strategy = context.config.mutation.fast ? strategyFor(suite) : undefined;
  if (!strategy) {
    if (context.config.mutation.fast) await takeKillsOfWrappedRunner(job, round);
    return { fallbackReasons: [] };
  }
  await using session = await openConfined({ ...job, suite: withoutCheckers(suite) });
  const { workspace } = session;
  const [built] = findBuiltPackages(suite.builds ?? [], workspace);
  if (built) return { fallbackReasons: [`the tests load a build of ${built.name}`] };

  const lines = round.pending();
  try {
    const batch = { ...job, workspace, lines, exhaustive: round.exhaustive };
    const found = await strategy.run(batch);
    const { results, fallbackReasons } = found;
    const mutants = lines.flat();
    const coveredBy = filesLeftToRun(found, mutants, job);
    const survivors = mutants.filter(({ id }) => results.get(id)?.kind === "survived");
    const unproven = strategy.seesSwitchesFire
      ? []
      : await findUnprovenFiles(strategy, batch, found, session);
    if (unproven.length > 0)
      fallbackReasons.push(`no test noticed a crash switched on in ${listSome(unproven)}`);
    const doubtful = [
      ...survivors.filter(({ file }) => unproven.includes(file)),
      ...(strategy.keepsPackages ? writingToPackages(survivors, job.texts) : []),
    ];
    for (const { id } of doubtful) results.delete(id);
    const unloaded = await confirmUnloaded(found.unseen ?? [], job, session);
    for (const mutant of mutants) {
      const result = results.get(mutant.id);
      if (result) round.record(mutant, result);
      else if (unloaded.includes(mutant.file)) round.record(mutant, { kind: "uncovered" });
      // It is likely to say nothing about the tests, and so is not worth runs of the whole suite.
      else if (mutant.needsWitness && !coveredBy?.has(mutant.id)) round.record(mutant, { kind: "invalid" });
    }
    return { ...found, coveredBy };
  } catch (error) {
    context.signal.throwIfAborted();
    return { fallbackReasons: [`the fast path for ${strategy.runner} failed (${messageOf(error)})`] };
  }
}

/** The script itself is left to try the rest, and so a failure here costs only time. */
async function takeKillsOfWrappedRunner(outer: MutationJob, round: MutantQueue): Promise<void> {
  const { job, isInScript } = (await findWrappedRunner(outer)) ?? {};
  const strategy = job && strategyFor(job.suite);
  if (!job || !strategy) return;
  await using session = await openConfined(job);
  const { workspace } = session;
  const lines = round.pending();
  const found = await strategy
    .run({ ...job, workspace, lines, exhaustive: round.exhaustive })
    .catch(() => job.context.signal.throwIfAborted());
  for (const mutant of lines.flat()) {
    const result = found?.results.get(mutant.id);
    if (result?.kind === "killed" && result.by && isInScript?.(result.by)) round.record(mutant, result);
  }
}

/** Which tests reach which mutants, by one unmutated run. Undefined if no worker strategy can tell. */
export async function surveyInWorkers(
  job: MutationJob,
  mutants: readonly Mutant[],
): Promise<BatchResult["coverage"]> {
  const { context, suite } = job;
  const strategy = context.config.mutation.fast ? strategyFor(suite) : undefined;
  if (!strategy) return undefined;
  await using session = await openConfined({ ...job, suite: withoutCheckers(suite) });
  const { workspace } = session;
  if (findBuiltPackages(suite.builds ?? [], workspace).length > 0) return undefined;
  try {
    return (await strategy.run({ ...job, workspace, lines: [mutants], exhaustive: true, isSurvey: true }))
      .coverage;
  } catch {
    context.signal.throwIfAborted();
    return undefined;
  }
}

/** The covering files of each mutant, less those whose pass in a worker can be trusted. */
function filesLeftToRun(
  { results, coveredBy, passedBy }: BatchResult,
  mutants: readonly Mutant[],
  { texts }: MutationJob,
): BatchResult["coveredBy"] {
  const left = new Map(coveredBy);
  const proven = new Set(mutants.filter(({ id }) => isFailure(results.get(id))).map(({ file }) => file));
  const passed = mutants.filter(({ id, file }) => !results.has(id) && passedBy?.has(id) && proven.has(file));
  const hidden = writingToPackages(passed, texts);
  for (const { id } of passed.filter((mutant) => !hidden.includes(mutant))) {
    const rest = left.get(id)?.filter((file) => !passedBy?.get(id)?.includes(file));
    if (rest?.length) left.set(id, rest);
  }
  return left;
}

function isFailure(result: MutantResult | undefined): boolean {
  return result?.kind === "killed" && result.how === "failure";
}

/**
 * The files with survivors whose switches were not seen to work. A failure that one of a file's mutants caused is
 * proof. Failing that, its survivors are replaced by canaries, which crash, and one of those must be killed.
 */
export async function findUnprovenFiles(
  strategy: WorkerStrategy,
  batch: MutantBatch,
  { results, coveredBy }: Pick<BatchResult, "results" | "coveredBy">,
  session: Pick<TestSession, "reset">,
): Promise<string[]> {
  const provesNothing = (mutants: readonly Mutant[], found: BatchResult["results"]): boolean =>
    !mutants.some(({ id }) => isFailure(found.get(id)));
  const lines = [...groupBy(batch.lines.flat(), ({ file }) => file).values()]
    .filter((mutants) => provesNothing(mutants, results))
    .map((mutants) => mutants.filter(({ id }) => results.get(id)?.kind === "survived"))
    .map((survivors) => survivors.slice(0, CANARIES_PER_FILE).map(asCanary))
    .filter((canaries) => canaries.length > 0);
  if (lines.length === 0) return [];
  await session.reset();
  const context = { ...batch.context, progress: () => undefined };
  const covering = new Set(lines.flat().flatMap(({ id }) => coveredBy?.get(id) ?? []));
  const testFiles = covering.size > 0 ? [...covering] : undefined;
  const proof = await strategy.run({ ...batch, context, lines, testFiles, exhaustive: true, controlRuns: 1 });
  return lines
    .filter((canaries) => provesNothing(canaries, proof.results))
    .flatMap(([first]) => first?.file ?? []);
}

function asCanary(mutant: Mutant): Mutant {
  const crash = 'throw new Error("canary");';
  return { ...mutant, replacement: mutant.site === "statement" ? crash : `(() => { ${crash} })()` };
}

function strategyFor(suite: Suite): WorkerStrategy | undefined {
  const [call, ...others] = commandsOf(suite).flatMap((command) => runnerCallIn(command) ?? []);
  return others.length > 0 ? undefined : WORKER_STRATEGIES.find(({ runner }) => runner === call?.runner.name);
}
