// Invents calls near the recorded ones. Most differences that tests miss are one small edit away from a call that they make.
import { distinctBy, groupBy } from "../lists.ts";
import { Chance } from "./chance.ts";
import { type Constants, type Edit, editsOf } from "./edits.ts";
import { partsOf } from "./parts.ts";
import type { RecordedCall, Value } from "./value.ts";

export interface Candidate {
  call: Value;
  origin: RecordedCall["origin"];
  /** How many edits lie between it and the call that it started from. */
  distance: number;
  isOdd: boolean;
}

export interface NeighbourRules {
  touched: Constants;
  nearby: Constants;
  variantsOf?(value: Value): Value[];
  accepts?(value: Value): boolean;
}

/** Long calls are slow to vary, and make poor witnesses. This is in characters of JSON. */
const LONGEST_SEED = 4000;
const PARTS_AT_ONCE = 4;
/** The search ends after this many tries in a row that give nothing new. */
const PATIENCE = 30;

/** The recorded calls, and then their neighbours: at most `most` in all. */
export function withNeighbours(
  recorded: readonly Omit<RecordedCall, "entry">[],
  rules: NeighbourRules,
  most: number,
): Candidate[] {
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
    chance.some(byOrigin.get(origin) ?? [], Math.ceil(most / 4)),
  );
  for (const { call, origin } of starts) add({ call, origin, distance: 0, isOdd: false });

  const seeds = [...known].flatMap(([key, seed]) => (key.length <= LONGEST_SEED ? seed : []));
  const vary = varier(seeds, rules, chance);
  // With many seeds, each gets a few neighbours. With one, it gets them all.
  const share = Math.max(4, Math.ceil(most / 2 / seeds.length));
  const near: Candidate[] = [];
  const rounds = [
    { size: most * 0.75, pick: (turn: number) => seeds[turn % seeds.length], share },
    { size: most, pick: () => chance.one(near), share: 4 },
  ];
  for (const round of rounds) {
    for (let turn = 0, idle = 0; known.size < round.size && idle < PATIENCE; turn++) {
      const from = round.pick(turn);
      const added = from ? chance.some(vary(from), round.share).filter(add) : [];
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
    const added = from ? chance.some(vary(from), 4).filter(isNew) : [];
    found.push(...added);
    idle = added.length > 0 ? 0 : idle + 1;
  }
  return found;
}

/** Gives a function that makes some of a call's neighbours, with what all the seeds say of each argument. */
function varier(
  seeds: readonly Candidate[],
  rules: NeighbourRules,
  chance: Chance,
): (from: Candidate) => Candidate[] {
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
  return ({ call, origin, distance, isOdd }) => {
    // Neither the call as a whole nor the function that it names is an input.
    const inputs = partsOf(call).filter(({ role }) => role !== "" && !role.endsWith("!"));
    return chance.some(inputs, PARTS_AT_ONCE).flatMap(({ value, role, replace }) => {
      const peers = peersByRole.get(role) ?? [];
      // A value of another type may be valid only beside other arguments, or be a test's own example of bad input.
      const marked = (edit: Edit): Edit => ({ ...edit, isOdd: edit.isOdd || edit.value.kind !== value.kind });
      const variants: Edit[] = variantsOf(value).map((variant) => ({ value: variant }));
      return [...editsOf(value, { touched, nearby, peers, chance }).map(marked), ...variants]
        .filter((edit) => partsOf(edit.value).every((part) => accepts(part.value)))
        .map((edit) => ({
          call: replace(edit.value),
          origin,
          distance: distance + 1,
          isOdd: isOdd || edit.isOdd === true,
        }));
    });
  };
}
