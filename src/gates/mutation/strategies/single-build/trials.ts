import type { Mutant, MutantResult } from "../../../../core/mutation/mutant.ts";
import type { MutantBatch } from "../../strategy.ts";
import type { Coverage, CoveredTest, TestProgram, TrialEnd } from "./toolchain.ts";

const SLOWDOWN = 4;
const SLACK_MS = 1000;
/** A program quicker than this runs whole at once, since starting it costs about as much. */
const QUICK_MS = 100;
const LIKELY_KILLERS = 3;
const TRIES_OF_FLAKY_TEST = 3;

export interface ObservedProgram {
  program: TestProgram;
  coverage: Coverage;
  /** How long it takes unmutated. */
  ms: number;
}

interface Kill {
  mutant: Mutant;
  test: CoveredTest;
}

/** Decides mutants by running the test programs that reach them. */
export class Trials {
  readonly #batch: MutantBatch;
  readonly #programs: readonly ObservedProgram[];
  readonly #flaky = new Set<CoveredTest>();
  #kills: Kill[] = [];

  constructor(batch: MutantBatch, programs: readonly ObservedProgram[]) {
    this.#batch = batch;
    this.#programs = programs.toSorted((a, b) => a.ms - b.ms);
  }

  /** Undefined if it cannot be told. */
  async decide(mutant: Mutant): Promise<MutantResult | undefined> {
    const green = this.#programs.filter(({ coverage }) => coverage.hasPassed);
    const reaching = green.filter(
      ({ coverage: { shared, tests } }) =>
        shared.has(mutant.id) || tests.some(({ reached }) => reached.has(mutant.id)),
    );
    let isSure = green.length === this.#programs.length;
    for (const program of reaching) {
      const result = await this.#tryOn(program, mutant);
      if (result?.kind === "killed") return result;
      isSure &&= result !== undefined;
    }
    return isSure ? { kind: reaching.length > 0 ? "survived" : "uncovered" } : undefined;
  }

  /** The mutants whose kills no longer count. */
  takeKilledByFlakyTests(): Mutant[] {
    const doubted = this.#kills.filter(({ test }) => this.#flaky.has(test));
    this.#kills = this.#kills.filter((kill) => !doubted.includes(kill));
    return doubted.map(({ mutant }) => mutant);
  }

  async #tryOn(observed: ObservedProgram, mutant: Mutant): Promise<MutantResult | undefined> {
    const flakyBefore = this.#flaky.size;
    const selections = this.#selectionsFor(observed, mutant);
    for (const [at, tests] of selections.entries()) {
      const end = await this.#run(observed, mutant.id, tests);
      const kill = end.end !== "passed" && (await this.#confirm(observed, mutant, tests, end));
      if (kill) return kill;
      if (at === selections.length - 1 && end.end === "passed" && end.fired) return { kind: "survived" };
    }
    return this.#flaky.size > flakyBefore ? this.#tryOn(observed, mutant) : undefined;
  }

  /** The likeliest killers come first. All tests come last, since one may see what a mutant left in shared state. */
  #selectionsFor({ coverage, ms }: ObservedProgram, mutant: Mutant): (string[] | undefined)[] {
    const sound = coverage.tests.filter((test) => !this.#flaky.has(test));
    const all = sound.length < coverage.tests.length ? sound.map(({ name }) => name) : undefined;
    const covering = sound.filter(({ reached }) => reached.has(mutant.id)).map(({ name }) => name);
    const killers = new Set(this.#batch.order.killersNear(mutant).map(({ name }) => name ?? ""));
    const likely = [...killers].filter((name) => covering.includes(name)).slice(0, LIKELY_KILLERS);
    const shortcuts = [
      likely.length * 4 < covering.length ? likely : [],
      covering.length * 2 < sound.length ? covering : [],
    ];
    return [...(ms > QUICK_MS ? shortcuts.filter(({ length }) => length > 0) : []), all];
  }

  /** A failure is a kill only if the same tests pass without the mutant, and then fail with it again. */
  async #confirm(
    observed: ObservedProgram,
    mutant: Mutant,
    tests: readonly string[] | undefined,
    { end: how, failed }: TrialEnd,
  ): Promise<MutantResult | undefined> {
    const test = observed.coverage.tests.find(({ name }) => name === failed);
    // The test may fail only after the others.
    for (const some of test ? [[test.name], tests] : [tests]) {
      if ((await this.#run(observed, 0, some)).end !== "passed") continue;
      // The run just made shows that a hang was not the machine's load, and waiting for it again would be slow.
      if (how !== "hang" && (await this.#run(observed, mutant.id, some)).end === "passed") continue;
      if (test) this.#kills.push({ mutant, test });
      if (test?.file) this.#batch.order.record(mutant, { file: test.file, name: test.name });
      return how === "passed" ? undefined : { kind: "killed", how, by: test?.file };
    }
    // A part of the tests may fail for want of the rest, which is no sign of chance.
    const wasWhole = !tests || tests.length + this.#flaky.size >= observed.coverage.tests.length;
    // One that no longer passes at all is not flaky: a mutant has spoilt its files, and the general path starts afresh.
    if (test && wasWhole && (await this.#stillPasses(observed, tests))) this.#flaky.add(test);
    return undefined;
  }

  async #stillPasses(observed: ObservedProgram, tests: readonly string[] | undefined): Promise<boolean> {
    for (let run = 0; run < TRIES_OF_FLAKY_TEST; run++)
      if ((await this.#run(observed, 0, tests)).end === "passed") return true;
    return false;
  }

  #run({ program, ms }: ObservedProgram, mutant: number, tests?: readonly string[]): Promise<TrialEnd> {
    return program.run({ mutant, tests }, SLOWDOWN * ms + SLACK_MS);
  }
}
