import { groupBy, sumOf } from "../../../../core/lists.ts";
import type { Mutant, MutantResult } from "../../../../core/mutation/mutant.ts";
import type { MutantBatch } from "../../strategy.ts";
import type { Coverage, CoveredTest, TestProgram, TrialEnd } from "./toolchain.ts";

const SLOWDOWN = 4;
const SLACK_MS = 1000;
/** A program quicker than this runs whole at once, since starting it costs about as much. */
const QUICK_MS = 100;
/** A test is slow if it takes this much of its program's time. */
const SLOW_SHARE = 0.1;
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

const namesOf = (tests: readonly CoveredTest[]): string[] => tests.map(({ name }) => name);

/** Decides mutants by running the test programs that reach them. */
export class Trials {
  readonly #batch: MutantBatch;
  readonly #programs: readonly ObservedProgram[];
  readonly #flaky = new Set<CoveredTest>();
  #kills: Kill[] = [];
  /** Those that the covering tests let live, and that have yet to meet the rest of a program's tests. */
  #unconfirmed: { mutant: Mutant; observed: ObservedProgram }[] = [];
  /** Those that a shared run could not confirm. */
  readonly #alone = new Set<Mutant>();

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
      if (result?.kind === "killed")
        this.#unconfirmed = this.#unconfirmed.filter((one) => one.mutant !== mutant);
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

  /** Runs each program whole, once for all its survivors. Gives those that must still meet it alone. */
  async takeUnconfirmed(): Promise<Mutant[]> {
    const doubted = new Set<Mutant>();
    for (const [{ program, ms }, own] of groupBy(this.#unconfirmed.splice(0), ({ observed }) => observed)) {
      const ids = own.map(({ mutant }) => mutant.id);
      const isInTime = performance.now() < this.#batch.deadline;
      const confirmed = isInTime ? await program.runTogether?.(ids, SLOWDOWN * ms + SLACK_MS) : [];
      for (const { mutant } of own) if (!confirmed?.includes(mutant.id)) doubted.add(mutant);
    }
    for (const mutant of doubted) this.#alone.add(mutant);
    return [...doubted];
  }

  async #tryOn(observed: ObservedProgram, mutant: Mutant): Promise<MutantResult | undefined> {
    const flakyBefore = this.#flaky.size;
    const { selections, covering } = this.#selectionsFor(observed, mutant);
    const mayShare = observed.program.runTogether && !this.#alone.has(mutant) && flakyBefore === 0;
    for (const [at, tests] of selections.entries()) {
      const end = await this.#run(observed, mutant.id, tests);
      const kill = end.end !== "passed" && (await this.#confirm(observed, mutant, tests, end));
      if (kill) return kill;
      if (end.end !== "passed" || !end.fired) continue;
      if (at === selections.length - 1) return { kind: "survived" };
      if (tests === covering && mayShare && !end.isApart) {
        this.#unconfirmed.push({ mutant, observed });
        return { kind: "survived" };
      }
    }
    return this.#flaky.size > flakyBefore ? this.#tryOn(observed, mutant) : undefined;
  }

  /**
   * The likeliest killers come first, then the quick ones of the covering tests, and then all of those. All tests come
   * last, since one may see what a mutant left in shared state.
   */
  #selectionsFor(
    { coverage, ms }: ObservedProgram,
    mutant: Mutant,
  ): { selections: (string[] | undefined)[]; covering?: string[] } {
    const sound = coverage.tests.filter((test) => !this.#flaky.has(test));
    const all = sound.length < coverage.tests.length ? namesOf(sound) : undefined;
    if (ms <= QUICK_MS) return { selections: [all] };
    // The time that no test answers for is spread evenly.
    const timeOf = (tests: readonly CoveredTest[]): number => sumOf(tests, (test) => test.ms ?? 0);
    const evenMs = Math.max(1, ms - timeOf(coverage.tests)) / coverage.tests.length;
    const costOf = (tests: readonly CoveredTest[]): number => timeOf(tests) + tests.length * evenMs;
    const reaching = sound.filter(({ reached }) => reached.has(mutant.id));
    const killers = new Set(this.#batch.order.killersNear(mutant).map(({ name }) => name));
    const likely = [...killers].flatMap((name) => reaching.find((test) => test.name === name) ?? []);
    const quick = reaching.filter((test) => (test.ms ?? 0) < ms * SLOW_SHARE);
    const early = [likely.slice(0, LIKELY_KILLERS), quick].filter(
      (tests) => tests.length > 0 && costOf(tests) * 4 < costOf(reaching),
    );
    const covering = reaching.length > 0 && costOf(reaching) * 2 < costOf(sound) ? [namesOf(reaching)] : [];
    return { selections: [...early.map(namesOf), ...covering, all], covering: covering[0] };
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
