// Invents calls near the recorded ones. Most differences that tests miss are one small edit away from a call
// that they make, and that call is most likely one that takes a rare way through the changed code.
import { groupBy } from "../lists.ts";
import { constantsAmong, substitute, withArgumentsOf } from "./call-edits.ts";
import { Chance } from "./chance.ts";
import { cross } from "./cross.ts";
import type { Constants, Edit, EditContext, Hints } from "./edit.ts";
import { editValue } from "./edits.ts";
import { type Part, partsOf, shapeOf } from "./parts.ts";
import { NO_PEERS, Peers } from "./peers.ts";
import { type BranchRules, Seeds } from "./seeds.ts";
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

/** What can be edited in a call. */
interface Inputs {
  parts: Part[];
  byArgument: Part[][];
  own: Constants;
}

export interface NeighbourRules extends Hints, BranchRules {
  /** What a value may become that is of a kind which the change starts or stops to look for, such as `null`. */
  strangersFor?(value: Value): Value[];
  variantsOf?(value: Value): Value[];
  accepts?(value: Value): boolean;
  /** A bolder edit of a whole call, which is always odd. */
  guess?(call: Value, context: EditContext): Value | undefined;
}

/** Long calls are slow to vary, and make poor witnesses. This is in characters of JSON. */
const LONGEST_SEED = 4000;
/** So many of the given calls are made in one round. */
const STARTS_AT_ONCE = { test: 400, source: 80, signature: 80 };
/** Each round may put one more edit on top of another than the last, up to so many. */
const MOST_EDITS = 3;
/** A round ends after this many tries in a row that give nothing new. */
const PATIENCE = 200;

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
  readonly #inputs = new WeakMap<Candidate, Inputs>();
  readonly #seeds: Seeds<Candidate>;

  constructor(starts: readonly Start[], rules: NeighbourRules) {
    this.#rules = rules;
    this.#seeds = new Seeds(rules);
    const all = starts.map(
      ({ call, origin, isOdd = false }): Candidate => ({ call, origin, distance: 0, isOdd }),
    );
    this.#waiting = Object.entries(STARTS_AT_ONCE).map(([kind, amount]) => {
      const own = this.#chance.shuffled(all.filter(({ origin }) => origin === kind));
      return own.length > amount ? inTurnsByShape(own) : own;
    });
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
    this.#seeds.give(starts.filter((start) => this.#isShort(start)));
    const mostEdits = Math.min(this.#rounds, MOST_EDITS);
    const chance = this.#chance;
    const found: Candidate[] = [];
    for (let idle = 0; found.length < most && idle < PATIENCE; idle++) {
      const seed = this.#shorterOfTwo(this.#seeds.somePool(chance));
      let neighbour = seed && this.#vary(seed);
      // Once the calls at one edit's distance run short, it pays to go further even in the first round.
      const further = Number(chance.below(PATIENCE) < idle * 4 - 8) + chance.below(mostEdits);
      for (let edits = 0; neighbour && edits < further; edits++)
        neighbour = this.#vary(neighbour) ?? neighbour;
      if (!neighbour || !this.#isNew(neighbour)) continue;
      found.push(neighbour);
      idle = 0;
    }
    return [...starts, ...found];
  }

  /** Notes which branches a call took. */
  learn(candidate: Candidate, branches: readonly number[]): void {
    if (this.#isShort(candidate)) this.#seeds.learn(candidate, branches, candidate.distance === 0);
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

  #shorterOfTwo(seeds: readonly Candidate[]): Candidate | undefined {
    const [one, other] = [this.#chance.one(seeds), this.#chance.one(seeds)];
    return one && other && (this.#sizes.get(other) ?? 0) < (this.#sizes.get(one) ?? 0) ? other : one;
  }

  #vary(seed: Candidate): Candidate | undefined {
    const edit = this.#guess(seed) ?? this.#editCall(seed);
    const { origin, distance, isOdd } = seed;
    return edit && { call: edit.value, origin, distance: distance + 1, isOdd: isOdd || edit.isOdd === true };
  }

  #editCall(seed: Candidate): Edit | undefined {
    const [chance, { touched, close, nearby, examples, accepts }] = [this.#chance, this.#rules];
    const { parts, byArgument, own } = this.#inputsOf(seed);
    const other = chance.oneIn(10) ? this.#someMate() : undefined;
    const whole =
      other &&
      (withArgumentsOf(other.call, seed.call, chance) ?? substitute(seed.call, own, touched, chance));
    if (whole) return { value: whole, isOdd: isLessSure(other, seed) };

    // A large argument must not take all the edits from a small one beside it.
    const part = chance.one(chance.oneIn(2) ? parts : (chance.one(byArgument) ?? []));
    if (!part) return undefined;
    // A plain edit makes a better witness, so those have the first round to themselves.
    const isBold = this.#rounds > 1;
    const mate = isBold && chance.oneIn(4) ? this.#someMate() : undefined;
    const gift = mate && chance.one(this.#inputsOf(mate).parts.filter(({ role }) => role === part.role));
    const context = {
      touched,
      close,
      nearby,
      examples,
      own,
      peers: this.#peers.get(part.role) ?? NO_PEERS,
      isBold,
      chance,
    };
    const edit = gift
      ? { value: cross(part.value, gift.value, chance), isOdd: true }
      : (this.#someVariant(part.value, isBold) ?? editValue(part.value, context));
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

  /** A call to take something from. */
  #someMate(): Candidate | undefined {
    const [chance, seeds] = [this.#chance, this.#seeds];
    return chance.one(chance.oneIn(2) ? seeds.somePool(chance) : seeds.anyPool(chance));
  }

  #someVariant(value: Value, isBold: boolean): Edit | undefined {
    const [chance, { variantsOf, strangersFor }] = [this.#chance, this.#rules];
    const stranger = isBold && chance.oneIn(10) ? chance.one(strangersFor?.(value) ?? []) : undefined;
    if (stranger) return { value: stranger, isOdd: true };
    const variant = chance.oneIn(8) ? chance.one(variantsOf?.(value) ?? []) : undefined;
    return variant && { value: variant, isOdd: variant.kind !== value.kind };
  }

  #inputsOf(seed: Candidate): Inputs {
    const known = this.#inputs.get(seed);
    if (known) return known;
    // Neither the call as a whole nor the function that it names is an input.
    const all = partsOf(seed.call).filter(({ role }) => role !== "" && !role.endsWith("!"));
    // A text has many more edits than a list or a flag, so it comes up more often.
    const parts = [...all, ...all.filter(({ value }) => value.kind === "string" || value.kind === "number")];
    const byArgument = [...groupBy(parts, ({ role }) => /^\(\w+\)/.exec(role)?.[0]).values()];
    const inputs = { parts, byArgument, own: constantsAmong(all) };
    this.#inputs.set(seed, inputs);
    return inputs;
  }
}

/** Whether what one call gives may be invalid, though the other call is not in doubt. */
function isLessSure(giver: Candidate, taker: Candidate): boolean {
  return giver.distance > 0 || (giver.origin === "signature" && taker.origin !== "signature");
}

/** A large suite may give an option in only one of thousands of calls, which must not be left out. */
function inTurnsByShape(starts: readonly Candidate[]): Candidate[] {
  return [...groupBy(starts, ({ call }) => shapeOf(call)).values()]
    .flatMap((alike) => alike.map((start, turn) => ({ start, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ start }) => start);
}
