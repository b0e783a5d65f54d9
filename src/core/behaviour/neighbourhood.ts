// Invents calls near the recorded ones. Most differences that tests miss are one small edit away from a call
// that they make, and that call is most likely one that takes a rare way through the changed code.
import { groupBy } from "../lists.ts";
import { constantsAmong, substitute, withArgumentsOf } from "./call-edits.ts";
import { Chance } from "./chance.ts";
import type { Constants, Edit, EditContext, Hints } from "./edit.ts";
import { editValue } from "./edits.ts";
import { type Part, partsOf } from "./parts.ts";
import { Peers } from "./peers.ts";
import type { RecordedCall, Value } from "./value.ts";

export interface Candidate {
  call: Value;
  origin: RecordedCall["origin"];
  /** How many edits lie between it and the call that it started from. */
  distance: number;
  isOdd: boolean;
}

/** One that `isOdd` has only odd neighbours. */
export type Start = Omit<RecordedCall, "entry"> & { isOdd?: boolean };

export interface NeighbourRules extends Hints {
  /** Whether a branch, as `Outcome` numbers them, is on a changed line. */
  isChanged(branch: number): boolean;
  variantsOf?(value: Value): Value[];
  accepts?(value: Value): boolean;
  /** A bolder edit of a whole call, which is always odd. */
  guess?(call: Value, context: EditContext): Value | undefined;
}

/** Long calls are slow to vary, and make poor witnesses. This is in characters of JSON. */
const LONGEST_SEED = 4000;
/** So many of the given calls are made in one round. */
const STARTS_AT_ONCE = { test: 400, source: 80, signature: 80 };
/** An invented call becomes a seed only for a branch that has fewer than this. */
const SEEDS_FOR_A_BRANCH = 6;
/** A round ends after this many tries in a row that give nothing new. */
const PATIENCE = 200;
const NO_PEERS = new Peers([]);

/** The calls to make of one function, round by round. What one round showed steers the next. */
export class Neighbourhood {
  #rules: NeighbourRules;
  #rounds = 0;
  readonly #chance = new Chance();
  /** The given calls that have yet to be made. */
  readonly #waiting: Candidate[][];
  readonly #peers: ReadonlyMap<string, Peers>;
  /** Each call that was handed out, as JSON. */
  readonly #known = new Set<string>();
  readonly #sizes = new Map<Candidate, number>();
  readonly #inputs = new Map<Candidate, { parts: Part[]; own: Constants }>();
  readonly #starts: Candidate[] = [];
  readonly #seedsByBranch = new Map<number, Candidate[]>();

  constructor(starts: readonly Start[], rules: NeighbourRules) {
    this.#rules = rules;
    const all = starts.map(
      ({ call, origin, isOdd = false }): Candidate => ({ call, origin, distance: 0, isOdd }),
    );
    this.#waiting = Object.keys(STARTS_AT_ONCE).map((kind) =>
      this.#chance.shuffled(all.filter(({ origin }) => origin === kind)),
    );
    const [tested = [], inner = [], made = []] = this.#waiting.map((some) =>
      some.slice(0, STARTS_AT_ONCE.test),
    );
    // Calls made up from a signature are no evidence of what is valid.
    const real = tested.length + inner.length > 0 ? [...tested, ...inner] : made;
    const byRole = groupBy(
      real.flatMap(({ call }) => partsOf(call)),
      ({ role }) => role,
    );
    this.#peers = new Map(
      [...byRole].map(([role, parts]) => [role, new Peers(parts.map(({ value }) => value))]),
    );
  }

  /** Some of the given calls, and then as many as `most` neighbours. No call is handed out twice. */
  next(most: number): Candidate[] {
    this.#rounds++;
    const starts = Object.values(STARTS_AT_ONCE)
      .flatMap((amount, at) => this.#waiting[at]?.splice(0, amount) ?? [])
      .filter((start) => this.#isNew(start));
    this.#starts.push(...starts.filter((start) => this.#isShort(start)));
    const branches = [...this.#seedsByBranch];
    const pools = {
      any: branches.map(([, seeds]) => seeds),
      changed: branches.filter(([branch]) => this.#rules.isChanged(branch)).map(([, seeds]) => seeds),
    };
    const found: Candidate[] = [];
    for (let idle = 0; found.length < most && idle < PATIENCE; idle++) {
      const seed = this.#someSeed(pools);
      const near = seed && this.#vary(seed);
      // Once the calls at one edit's distance run short, it pays to go two edits away.
      const neighbour = near && this.#chance.below(PATIENCE) < idle * 4 - 8 ? this.#vary(near) : near;
      if (!neighbour || !this.#isNew(neighbour)) continue;
      found.push(neighbour);
      idle = 0;
    }
    return [...starts, ...found];
  }

  /** Notes which branches a call took. */
  learn(candidate: Candidate, branches: readonly number[]): void {
    if (!this.#isShort(candidate)) return;
    for (const branch of branches) {
      const seeds = this.#seedsByBranch.get(branch) ?? [];
      if (candidate.distance === 0 || seeds.length < SEEDS_FOR_A_BRANCH) seeds.push(candidate);
      this.#seedsByBranch.set(branch, seeds);
    }
  }

  /** Hears of calls on which another function differs. Their texts may show the same difference through this one. */
  follow(calls: readonly Value[]): void {
    const { strings } = constantsAmong(calls.flatMap(partsOf));
    this.#rules = { ...this.#rules, examples: [...strings, ...this.#rules.examples] };
  }

  #isNew(candidate: Candidate): boolean {
    const key = JSON.stringify(candidate.call);
    if (this.#known.has(key)) return false;
    this.#known.add(key);
    this.#sizes.set(candidate, key.length);
    return true;
  }

  #isShort(candidate: Candidate): boolean {
    return (this.#sizes.get(candidate) ?? 0) <= LONGEST_SEED;
  }

  /** Each branch gets the same share, however few calls take it. Of two seeds, the shorter is taken. */
  #someSeed(pools: Record<"any" | "changed", Candidate[][]>): Candidate | undefined {
    const chance = this.#chance;
    const kind = chance.weighted([
      [pools.changed.length > 0 ? 7 : 0, pools.changed],
      [pools.any.length > 0 ? 2 : 0, pools.any],
      [1, [this.#starts]],
    ]);
    const seeds = chance.one(kind ?? []) ?? [];
    const [one, other] = [chance.one(seeds), chance.one(seeds)];
    return one && other && (this.#sizes.get(other) ?? 0) < (this.#sizes.get(one) ?? 0) ? other : one;
  }

  #vary(seed: Candidate): Candidate | undefined {
    const edit = this.#guess(seed) ?? this.#editCall(seed);
    const { origin, distance, isOdd } = seed;
    return edit && { call: edit.value, origin, distance: distance + 1, isOdd: isOdd || edit.isOdd === true };
  }

  #editCall(seed: Candidate): Edit | undefined {
    const [chance, { touched, nearby, examples, variantsOf, accepts }] = [this.#chance, this.#rules];
    const { parts, own } = this.#inputsOf(seed);
    const other = chance.oneIn(12) ? chance.one(this.#starts) : undefined;
    const whole =
      other &&
      (withArgumentsOf(other.call, seed.call, chance) ?? substitute(seed.call, own, touched, chance));
    if (whole) return { value: whole, isOdd: other.origin === "signature" && seed.origin !== "signature" };

    const part = chance.one(parts);
    if (!part) return undefined;
    const variant = chance.oneIn(8) ? chance.one(variantsOf?.(part.value) ?? []) : undefined;
    const peers = this.#peers.get(part.role) ?? NO_PEERS;
    const edit = variant
      ? { value: variant, isOdd: variant.kind !== part.value.kind }
      : editValue(part.value, { touched, nearby, examples, own, peers, chance });
    if (!edit || (accepts && !partsOf(edit.value).every(({ value }) => accepts(value)))) return undefined;
    return { value: part.replace(edit.value), isOdd: edit.isOdd };
  }

  /** The first round has none, since a plain neighbour makes a better witness. */
  #guess(seed: Candidate): Edit | undefined {
    const [chance, rules] = [this.#chance, this.#rules];
    if (!rules.guess || this.#rounds < 2 || !chance.oneIn(4)) return undefined;
    const value = rules.guess(seed.call, {
      ...rules,
      own: this.#inputsOf(seed).own,
      peers: NO_PEERS,
      chance,
    });
    return value && { value, isOdd: true };
  }

  #inputsOf(seed: Candidate): { parts: Part[]; own: Constants } {
    const known = this.#inputs.get(seed);
    if (known) return known;
    // Neither the call as a whole nor the function that it names is an input.
    const all = partsOf(seed.call).filter(({ role }) => role !== "" && !role.endsWith("!"));
    // A text has many more edits than a list or a flag, so it comes up more often.
    const parts = [...all, ...all.filter(({ value }) => value.kind === "string" || value.kind === "number")];
    const inputs = { parts, own: constantsAmong(all) };
    this.#inputs.set(seed, inputs);
    return inputs;
  }
}
