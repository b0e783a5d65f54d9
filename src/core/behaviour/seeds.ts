// Which of the calls made so far to vary next. A call that takes a rare way through the changed code is the best bet.
import type { Chance } from "./chance.ts";

/** What the branches, as `Outcome` numbers them, have to do with the change. */
export interface BranchRules {
  isChanged(branch: number): boolean;
  /** Whether it belongs to a condition that decides if a changed line runs. */
  isGuard?(branch: number): boolean;
}

/** An invented call becomes a seed only for a way that has fewer than this. */
const SEEDS_FOR_A_WAY = 6;

/** Seeds by the way that they take. Each way gets the same share, however few calls take it. */
class Ways<Seed> {
  readonly pools: Seed[][] = [];
  readonly #byWay = new Map<number, Seed[]>();

  add(way: number, seed: Seed, isGiven: boolean): void {
    const pool = this.#byWay.get(way);
    if (pool && (isGiven || pool.length < SEEDS_FOR_A_WAY)) pool.push(seed);
    if (pool) return;
    const first = [seed];
    this.#byWay.set(way, first);
    this.pools.push(first);
  }
}

export class Seeds<Seed> {
  readonly #rules: BranchRules;
  readonly #given: Seed[] = [];
  readonly #any = new Ways<Seed>();
  readonly #guards = new Ways<Seed>();
  readonly #changed = new Ways<Seed>();
  /** A changed branch together with another. A line often does something else only after a certain other has run. */
  readonly #pairs = new Ways<Seed>();
  readonly #visits = new Map<number, number>();

  constructor(rules: BranchRules) {
    this.#rules = rules;
  }

  /** Adds calls that were not invented. */
  give(seeds: readonly Seed[]): void {
    this.#given.push(...seeds);
  }

  learn(seed: Seed, branches: readonly number[], isGiven: boolean): void {
    const visitsOf = (branch: number): number => this.#visits.get(branch) ?? 0;
    const changed = branches.filter(this.#rules.isChanged).sort((a, b) => visitsOf(a) - visitsOf(b));
    const [rarest] = changed;
    for (const branch of changed) {
      this.#visits.set(branch, visitsOf(branch) + 1);
      this.#changed.add(branch, seed, isGiven);
    }
    for (const branch of branches) {
      this.#any.add(branch, seed, isGiven);
      if (this.#rules.isGuard?.(branch)) this.#guards.add(branch, seed, isGiven);
      if (rarest !== undefined) this.#pairs.add(rarest * 2 ** 16 + branch, seed, false);
    }
  }

  /** The seeds of one way, most often of one through the change. */
  somePool(chance: Chance): readonly Seed[] {
    const weighed = (weight: number, { pools }: Ways<Seed>) =>
      [pools.length > 0 ? weight : 0, pools] as const;
    const pools = chance.weighted([
      weighed(8, this.#changed),
      weighed(5, this.#pairs),
      weighed(3, this.#guards),
      weighed(3, this.#any),
      [1, [this.#given]],
    ]);
    return chance.one(pools ?? []) ?? [];
  }

  /** The seeds of one way, wherever it leads. They have what the others lack, such as an option. */
  anyPool(chance: Chance): readonly Seed[] {
    return chance.one(this.#any.pools) ?? this.#given;
  }
}
