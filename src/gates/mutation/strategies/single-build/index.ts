// Compiles all mutants in once, each behind a switch, and runs for each only the tests that reach it.
import { availableParallelism } from "node:os";
import { isAlive, type Mutant, type MutantResult } from "../../../../core/mutation/mutant.ts";
import { sideBySide } from "../../../../core/side-by-side.ts";
import type { BatchResult, MutantBatch, WorkerStrategy } from "../../strategy.ts";
import { withProgress } from "../workers/progress.ts";
import type { Coverage, SwitchedBuild, Toolchain } from "./toolchain.ts";
import { type ObservedProgram, Trials } from "./trials.ts";

const MOST_AT_ONCE = 8;

/** By the name of the test runner. */
const TOOLCHAINS: Record<string, () => Promise<Toolchain>> = {
  "go-test": async () => (await import("./go/index.ts")).goToolchain,
  "cargo-test": async () => (await import("./rust/index.ts")).cargoToolchain,
  maven: async () => (await import("./java/index.ts")).mavenToolchain,
};

export const SINGLE_BUILD_STRATEGIES = Object.entries(TOOLCHAINS).map(([runner, load]) =>
  strategyOf(runner, load),
);

function strategyOf(runner: string, load: () => Promise<Toolchain>): WorkerStrategy {
  return {
    runner,
    seesSwitchesFire: true,
    async run(batch) {
      batch.context.progress("building the tests with every mutant in them");
      const built = await (await load()).build(batch);
      if (typeof built === "string") return { results: new Map(), fallbackReasons: [built] };
      await using build = built;
      const result: BatchResult = { results: new Map(build.settled), fallbackReasons: [] };
      const decided = (): number => result.results.size;
      if (build.switched.length > 0)
        await withProgress(batch, decided, () => decideAll(batch, build, result));
      return result;
    },
  };
}

async function decideAll(batch: MutantBatch, build: SwitchedBuild, result: BatchResult): Promise<void> {
  const { observed, width } = await observeAll(batch, build);
  const red = observed.filter(({ coverage }) => !coverage.hasPassed);
  result.fallbackReasons.push(...red.map(({ program }) => `${program.name} fails with no mutant on`));
  result.wasUnhindered = observed.every(({ coverage }) => isAsWhenFree(coverage, batch));
  if (batch.isSurvey) {
    if (red.length > 0) return;
    result.coverage = observed
      .flatMap(({ coverage }) => coverage.tests)
      .map(({ file, name, reached }) => ({
        file,
        name,
        hits: Object.fromEntries([...reached].map((id) => [id, 1])),
      }));
    return;
  }
  const trials = new Trials(batch, observed);
  const switched = new Set(build.switched);
  const decide = (mutant: Mutant): Promise<MutantResult | undefined> =>
    build.aroundTrials?.(mutant, () => trials.decide(mutant)) ?? trials.decide(mutant);
  const tryLine = async (line: readonly Mutant[]): Promise<void> => {
    for (const mutant of line) {
      const isOpen = switched.has(mutant) && !result.results.has(mutant.id);
      const found = isOpen && performance.now() < batch.deadline ? await decide(mutant) : undefined;
      if (found) result.results.set(mutant.id, found);
      if (isAlive(result.results.get(mutant.id)) && !batch.exhaustive) return;
    }
  };
  // A test may show itself to be flaky only after it has seemed to kill a mutant, and a survivor may be unconfirmed.
  for (let lines = batch.lines; lines.length > 0; ) {
    await sideBySide(lines, width, tryLine);
    const doubted = [...trials.takeKilledByFlakyTests(), ...(await trials.takeUnconfirmed())];
    for (const { id } of doubted) result.results.delete(id);
    lines = batch.lines.filter((line) => line.some((mutant) => doubted.includes(mutant)));
  }
}

/** Whether a program passed, and skipped only what the suite also skips without confinement. */
function isAsWhenFree({ hasPassed, skipped }: Coverage, { baseline }: MutantBatch): boolean {
  const isAlwaysSkipped = (name: string): boolean => {
    const results = baseline?.tests.filter((test) => test.name === name) ?? [];
    return results.length > 0 && results.every(({ status }) => status === "skipped");
  };
  return hasPassed && skipped?.every(isAlwaysSkipped) === true;
}

/** Runs each program unmutated. `width` is how many trials may run at once: 1, if runs disturb each other. */
async function observeAll(
  { deadline, controlRuns, context }: MutantBatch,
  { programs }: SwitchedBuild,
): Promise<{ observed: ObservedProgram[]; width: number }> {
  const limitMs = (): number =>
    Math.max(1, Math.min(deadline - performance.now(), context.config.test.timeout * 1000));
  const observed: ObservedProgram[] = [];
  let width = Math.min(availableParallelism(), MOST_AT_ONCE);
  for (const program of programs) {
    const observe = async (): Promise<ObservedProgram> => {
      const started = performance.now();
      return { program, coverage: await program.observe(limitMs()), ms: performance.now() - started };
    };
    const passes = async (): Promise<boolean> =>
      (await program.run({ mutant: 0 }, limitMs())).end === "passed";
    const [first, hasTwinPassed] = await Promise.all([observe(), width === 1 || passes()]);
    const wasDisturbed = width > 1 && !(first.coverage.hasPassed && hasTwinPassed);
    const alone = wasDisturbed ? await observe() : first;
    if (wasDisturbed && alone.coverage.hasPassed) width = 1;
    for (let run = 1; run < controlRuns; run++) alone.coverage.hasPassed &&= await passes();
    observed.push(alone);
  }
  return { observed, width };
}
