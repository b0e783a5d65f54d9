import { skipped } from "../../core/gates.ts";
import { languageOf } from "../../languages/index.ts";
import { isWithin } from "../../platform/folders.ts";
import { revertIn } from "../../platform/git/compose.ts";
import { findSuites } from "../../testing/suites/find.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import type { Gate } from "../gate.ts";
import { compareSuite, type RedGreenInput, type SuiteComparison } from "./compare-suite.ts";
import { keepsBehaviour } from "./refactoring.ts";
import { NO_TEST_WRITTEN, toGateResult } from "./ruling.ts";
import { reversionOf, splitChange, writtenTests } from "./split-change.ts";

/** Puts the head's tests on the base's source, where at least one of them should fail. */
export const redgreen: Gate = async (change, context) => {
  const sides = splitChange(change);
  if (sides.source.length === 0) return skipped("the change touches no source");
  const written = writtenTests(sides);
  const edited = sides.tests.filter(({ after }) => after).map(({ path }) => path);
  const touched = [...new Set([...edited, ...written.map(({ file }) => file)])];
  if (touched.length === 0) return skipped(NO_TEST_WRITTEN);
  if (keepsBehaviour(sides.source)) return skipped("the source is only laid out anew, renamed or moved");

  const suites = await findSuites(context.head, context.config.test);
  const reverted = await revertIn(context.repository, change, sides.source.map(reversionOf));
  const addedSource = new Set(sides.source.filter(({ before }) => !before).map(({ path }) => path));
  const outcome = await context.withWorkspace(change.tree, (workspace) =>
    tryAll(suites, touched, { change, context, workspace, reverted, written, addedSource }),
  );
  return toGateResult(outcome, written);
};

/** Each file goes to the innermost suite that runs it. */
async function tryAll(
  suites: readonly Suite[],
  touched: readonly string[],
  trial: RedGreenInput,
): Promise<SuiteComparison> {
  const all: SuiteComparison = { comparisons: [], gaps: [] };
  let waiting = touched;
  for (const suite of suites.toReversed()) {
    const own = waiting.filter(
      (file) => isWithin(suite.dir, file) && (suite.tests(file) || !languageOf(file)),
    );
    if (own.length === 0) continue;
    const { comparisons: showings, gaps } = await compareSuite(suite, own, trial);
    all.comparisons.push(...showings);
    all.gaps.push(...gaps);
    if (showings.length + gaps.length > 0)
      waiting = waiting.filter((file) => !own.includes(file) || !languageOf(file));
  }
  return all;
}
