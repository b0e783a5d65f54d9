// Invents calls near the recorded ones. Most differences that tests miss are one small edit away from a call
// that they make.
import { distinctBy, groupBy } from "../lists.ts";
import { Chance } from "./chance.ts";
import { type Constants, type Edit, editsOf } from "./edits.ts";
import { partsOf } from "./parts.ts";
import { constantsAmong, substitutionsOf } from "./substitutions.ts";
import type { RecordedCall, Value } from "./value.ts";

export interface Candidate {
  call: Value;
  origin: RecordedCall["origin"];
  /** How many edits lie between it and the call that it started from. */
  distance: number;
  isOdd: boolean;
}

type Start = Omit<RecordedCall, "entry">;

export interface NeighbourRules {
  touched: Constants;
  nearby: Constants;
  variantsOf?(value: Value): Value[];
  accepts?(value: Value): boolean;
}

/** Long calls are slow to vary, and make poor witnesses. This is in characters of JSON. */
const LONGEST_SEED = 4000;
const PARTS_AT_ONCE = 4;
const LEAST_SHARE = 8;
/** How much of a search may go to making calls as they were given. */
const SHARE_OF_STARTS = { test: 0.2, source: 0.08, signature: 0.08 };
/** The search ends after this many tries in a row that give nothing new. */
const PATIENCE = 30;

/** The recorded calls, and then their neighbours: at most `most` in all. */
export function withNeighbours(recorded: readonly Start[], rules: NeighbourRules, most: number): Candidate[] {
  const chance = new Chance();
  const known = new Map<string, Candidate>();
  const add = (candidate: Candidate): boolean => {
    const key = JSON.stringify(candidate.call);
    const isNew = !known.has(key) && known.size < most;
    if (isNew) known.set(key, candidate);
    return isNew;
  };
  const byOrigin = groupBy(recorded, ({ origin }) => origin);
  const starts = (["test", "source", "signature"] as const).flatMap((origin) =>
    inTurns(byOrigin.get(origin) ?? [], Math.ceil(most * SHARE_OF_STARTS[origin]), chance),
  );
  const asCandidate = ({ call, origin }: Start): Candidate => ({ call, origin, distance: 0, isOdd: false });
  const all = starts.filter((start) => add(asCandidate(start)));
  const short = all.filter(({ call }) => JSON.stringify(call).length <= LONGEST_SEED);
  const vary = varier(short.map(asCandidate), rules, chance);
  const paths = [...groupBy(short, ({ path }) => path).values()].map((some) => some.map(asCandidate));
  const seedAt = (turn: number): Candidate | undefined => {
    const seeds = paths[turn % paths.length] ?? [];
    return seeds[Math.floor(turn / paths.length) % seeds.length];
  };
  // With many seeds, each gets a few neighbours. With one, it gets them all.
  const share = Math.max(LEAST_SHARE, Math.ceil(most / 2 / short.length));
  const near: Candidate[] = [];
  const rounds = [
    { size: most * 0.75, pick: seedAt, share },
    { size: most, pick: () => chance.one(near), share: LEAST_SHARE },
  ];
  for (const round of rounds) {
    for (let turn = 0, idle = 0; known.size < round.size && idle < PATIENCE; turn++) {
      const from = round.pick(turn);
      const added = from ? vary(from, round.share).filter(add) : [];
      near.push(...added.filter(({ distance }) => distance === 1));
      idle = added.length > 0 ? 0 : idle + 1;
    }
  }
  return [...known.values()];
}

/** More calls around those of `tried` that are `promising`. Each may be the start of the next. */
export function furtherNeighbours(
  tried: readonly Candidate[],
  promising: readonly Candidate[],
  rules: NeighbourRules,
  most: number,
): Candidate[] {
  const chance = new Chance();
  const vary = varier(
    tried.filter(({ distance }) => distance === 0),
    rules,
    chance,
  );
  const known = new Set(tried.map(({ call }) => JSON.stringify(call)));
  const isNew = ({ call }: Candidate): boolean => known.size < known.add(JSON.stringify(call)).size;
  const found: Candidate[] = [];
  for (let idle = 0; found.length < most && idle < PATIENCE; ) {
    const from = chance.one(found.length > 0 && chance.below(2) === 0 ? found : promising);
    const added = from ? vary(from, 4).filter(isNew) : [];
    found.push(...added);
    idle = added.length > 0 ? 0 : idle + 1;
  }
  return found;
}

/** A sample in which each path through the changed code takes its turn, however few calls go that way. */
function inTurns(calls: readonly Start[], most: number, chance: Chance): Start[] {
  return [...groupBy(calls, ({ path }) => path).values()]
    .flatMap((alike) => chance.some(alike, most).map((call, turn) => ({ call, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most)
    .map(({ call }) => call);
}

/** Gives a function that makes some of a call's neighbours, with what all the seeds say of each argument. */
function varier(
  seeds: readonly Candidate[],
  rules: NeighbourRules,
  chance: Chance,
): (from: Candidate, most: number) => Candidate[] {
  const { touched, nearby, variantsOf = (): Value[] => [], accepts = (): boolean => true } = rules;
  // Calls made up from a signature are no evidence of what is valid.
  const real = seeds.some(({ origin }) => origin !== "signature")
    ? seeds.filter(({ origin }) => origin !== "signature")
    : seeds;
  const roles = groupBy(
    real.flatMap(({ call }) => partsOf(call)),
    ({ role }) => role,
  );
  const peersByRole = new Map(
    [...roles].map(([role, parts]) => [
      role,
      distinctBy(
        parts.map(({ value }) => value),
        JSON.stringify,
      ),
    ]),
  );
  return ({ call, origin, distance, isOdd }, most) => {
    // Neither the call as a whole nor the function that it names is an input.
    const inputs = partsOf(call).filter(({ role }) => role !== "" && !role.endsWith("!"));
    const own = constantsAmong(inputs);
    const edits = chance.some(inputs, PARTS_AT_ONCE).flatMap(({ value, role, replace }) => {
      const peers = peersByRole.get(role) ?? [];
      // A value of another type may be valid only beside other arguments, or be a test's own example of bad
      // input.
      const marked = (edit: Edit): Edit => ({ ...edit, isOdd: edit.isOdd || edit.value.kind !== value.kind });
      const variants: Edit[] = variantsOf(value).map((variant) => ({ value: variant }));
      const all = [...editsOf(value, { touched, nearby, own, peers, chance }).map(marked), ...variants];
      // Each part gets an even share, although a string has many more edits than a list or a flag.
      return chance.some(all, most).map((edit) => ({ edit, replace }));
    });
    const whole = substitutionsOf(call, own, touched, chance).map((value) => ({
      edit: { value } as Edit,
      replace: (other: Value) => other,
    }));
    return chance
      .some([...edits, ...whole], most)
      .filter(({ edit }) => partsOf(edit.value).every((part) => accepts(part.value)))
      .map(({ edit, replace }) => ({
        call: replace(edit.value),
        origin,
        distance: distance + 1,
        isOdd: isOdd || edit.isOdd === true,
      }));
  };
}
