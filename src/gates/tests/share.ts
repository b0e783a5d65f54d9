// Which suites, and which files of them, fall to one shard.
import type { DividedWork } from "../../core/gates.ts";
import { groupBy, sumOf } from "../../core/lists.ts";
import { type Share, unitsOf } from "../../core/shard.ts";
import { isWithin } from "../../platform/folders.ts";
import { definitionOf } from "../../testing/suites/commands.ts";
import { describeSuite, type Suite, type SuiteRun } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import type { SuiteCheck } from "./check.ts";
import { splitSuite } from "./parts.ts";
import type { SuitePair } from "./scope.ts";

export interface TestShare {
  /** The suites to run here, in their order. */
  pairs: SuitePair[];
  /** The files to run, for a suite that other shards run too. */
  parts: Map<Suite, string[]>;
  /** The suites that run only in other shards. */
  elsewhere: Suite[];
  accountOf(checks: readonly SuiteCheck[]): DividedWork;
}

/** A suite with those of its kind that lie within it. Only its run shows whether it runs them, so they stay together. */
interface Family {
  outer: Suite;
  pairs: SuitePair[];
}

interface Unit {
  name: string;
  family: Family;
  /** Absent for the family as a whole. */
  files?: string[];
}

/** They must fit on a command line. */
const MOST_FILES_IN_PART = 500;

export async function takeShare(
  pairs: readonly SuitePair[],
  share: Share,
  gate: GateInput,
): Promise<TestShare> {
  const units = (await Promise.all(familiesOf(pairs).map((one) => unitsIn(one, share, gate)))).flat();
  const names = units.map(({ name }) => name);
  const dealt = new Set(unitsOf(names, share));
  const own = groupBy(
    units.filter(({ name }) => dealt.has(name)),
    ({ family }) => family,
  );
  const shared = [...own].filter(([family]) =>
    units.some((unit) => unit.family === family && !dealt.has(unit.name)),
  );
  const here = new Set([...own.keys()].flatMap((family) => family.pairs));
  return {
    pairs: pairs.filter((pair) => here.has(pair)),
    elsewhere: pairs.flatMap((pair) => (!here.has(pair) && pair.head) || []),
    parts: new Map(shared.map(([{ outer }, part]) => [outer, part.flatMap(({ files = [] }) => files)])),
    accountOf: (checks) => ({
      units: names,
      done: Object.fromEntries([...own].flatMap(([family, part]) => timesOf(part, runsOf(family, checks)))),
    }),
  };
}

function familiesOf(pairs: readonly SuitePair[]): Family[] {
  const suites = pairs
    .flatMap(({ head, base }) => head ?? base ?? [])
    .sort((a, b) => depthOf(a) - depthOf(b));
  const outerOf = ({ head, base }: SuitePair): Suite | undefined => {
    const suite = head ?? base;
    return suite && suites.find((outer) => holds(outer, suite));
  };
  return [...groupBy(pairs, outerOf)].flatMap(([outer, members]) => (outer ? { outer, pairs: members } : []));
}

const depthOf = ({ dir }: Suite): number => (dir === "." ? 0 : dir.split("/").length);
const holds = (outer: Suite, inner: Suite): boolean =>
  outer.origin === inner.origin && isWithin(outer.dir, inner.dir);

async function unitsIn(family: Family, { count }: Share, gate: GateInput): Promise<Unit[]> {
  const { outer, pairs } = family;
  const whole = [{ name: `${describeSuite(outer)} (${outer.origin})`, family }];
  // A former script, a variant or an inner suite is held against all that the suite ran.
  const keepsScripts = pairs.every(
    ({ head, base }) => head && definitionOf(head) === definitionOf(base ?? head),
  );
  if (!keepsScripts || outer.variants?.length || (pairs.length > 1 && !outer.runsWorkspaces)) return whole;
  const parts = await splitSuite(outer, pairs.find(({ head }) => head === outer)?.base, gate);
  if (!parts || parts.size < 2 || [...parts.values()].flat().length > MOST_FILES_IN_PART * count)
    return whole;
  return [...parts].map(([path, files]) => ({ name: `${path} (${outer.origin})`, family, files }));
}

function runsOf({ outer }: Family, checks: readonly SuiteCheck[]): SuiteRun[] {
  return checks.flatMap(({ suite, run }) => (holds(outer, suite) && run) || []);
}

/** Each unit's own tests, and an even part of the time that no test answers for. */
function timesOf(units: readonly Unit[], runs: readonly SuiteRun[]): [string, number][] {
  const tests = runs.flatMap((run) => run.tests);
  const byFile = groupBy(tests, ({ file }) => file);
  const msOf = (some: typeof tests): number => sumOf(some, ({ ms = 0 }) => ms);
  const total = sumOf(runs, ({ ms }) => ms);
  const rest = Math.max(0, total - msOf(tests)) / units.length;
  return units.map(({ name, files }) => [
    name,
    files ? rest + msOf(files.flatMap((file) => byFile.get(file) ?? [])) : total,
  ]);
}
