import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import {
  fileOf,
  NO_TEST,
  parentOf,
  type WorkerTestId,
} from "../../../../../testing/harness/warm/protocol.ts";
import type { TestUnit } from "./control.ts";
import type { KillingTest } from "./kills.ts";

/** Some tests to run against a mutant. */
export interface WarmAttempt {
  unit: TestUnit;
  only: WorkerTestId[];
  /** It is tried only in hope of a quick kill, and a later attempt includes it. */
  isShortcut: boolean;
}

/** How many of the tests that killed a mutant's neighbours are tried ahead of the rest. */
const NEIGHBOURS = 4;

/**
 * The likeliest killers first. It always ends with every covering unit in full, because a test that never
 * reaches a mutant may still see what it left in a cache or other shared state.
 */
export function attemptsOn(
  mutant: Mutant,
  units: readonly TestUnit[],
  kills: readonly KillingTest[],
  isFavourite: (file: string) => boolean,
): WarmAttempt[] {
  const nearest = kills
    .filter(({ file }) => file === mutant.file)
    .sort((a, b) => Math.abs(a.line - mutant.line) - Math.abs(b.line - mutant.line));
  const likely = [...new Set(nearest.map(({ test }) => test))];
  const rank = ({ file }: TestUnit): number => {
    const index = likely.slice(0, NEIGHBOURS).findIndex((test) => fileOf(test) === file);
    return index === -1 ? NEIGHBOURS + Number(!isFavourite(file)) : index;
  };
  return units
    .filter((unit) => unit.isGreen && unit.coverage.has(mutant.id))
    .sort((a, b) => rank(a) - rank(b) || a.ms - b.ms)
    .flatMap((unit) =>
      unit.file
        ? { unit, only: [NO_TEST], isShortcut: false }
        : withinSuite(unit, [...(unit.coverage.get(mutant.id) ?? [])], likely),
    );
}

function withinSuite(
  unit: TestUnit,
  covering: WorkerTestId[],
  likely: readonly WorkerTestId[],
): WarmAttempt[] {
  const timeOf = (only: readonly WorkerTestId[]): number => {
    const isChosen = among(only);
    return [...unit.tests].reduce((sum, [test, ms]) => (test && isChosen(test) ? sum + ms : sum), 0);
  };
  const neighbours = likely.filter(among(covering)).slice(0, NEIGHBOURS);
  // A slow one would only make survivors pay twice.
  const limit = timeOf([NO_TEST]) / 3;
  const shortcuts = [neighbours, covering].filter((only) => only.length > 0 && timeOf(only) < limit);
  return [
    ...(unit.cold ? [] : shortcuts).map((only) => ({ unit, only, isShortcut: true })),
    { unit, only: [NO_TEST], isShortcut: false },
  ];
}

/** Tells whether a test is one of `groups`, or inside one. */
function among(groups: readonly WorkerTestId[]): (test: WorkerTestId) => boolean {
  const known = new Set(groups);
  const isAmong = (test: WorkerTestId): boolean =>
    known.has(test) || (test !== NO_TEST && isAmong(parentOf(test)));
  return isAmong;
}
