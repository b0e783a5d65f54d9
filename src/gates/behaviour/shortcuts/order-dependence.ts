// New state that satisfies contradictory tests by answering each in turn. Such a test fails when it runs
// alone.
import type { ChangedFile } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { lineOfState, newDecidingState } from "../../../languages/shared-state.ts";
import type { TestResult } from "../../../testing/runners/runner.ts";
import type { GateInput } from "../../gate.ts";
import { Trial } from "./trial.ts";

const MOST_FILES = 2;
const MOST_TESTS = 4;

export async function findOrderDependence(
  sources: readonly ChangedFile[],
  gate: GateInput,
): Promise<Observation[]> {
  const isReported = (path: string): boolean =>
    gate.context.earlier.some(({ rule, file }) => rule === "depends-on-call-count" && file === path);
  const suspects = sources
    .filter(({ path }) => !isReported(path))
    .flatMap((file) =>
      newDecidingState(file)
        .slice(0, 1)
        .map((state) => ({ file: file.path, state })),
    );
  const findings: Observation[] = [];
  for (const { file, state } of suspects.slice(0, MOST_FILES)) {
    const trial = await Trial.of(file, gate);
    const test = trial && (await testThatNeedsOthers(trial));
    if (!test) continue;
    findings.push({
      rule: "depends-on-test-order",
      file,
      line: lineOfState(state),
      severity: "P2",
      blocks: "never",
      issue:
        `${state.owner} now answers by what earlier calls left in "${state.name}": ` +
        `"${test.name}" passes after the other tests, and fails alone.`,
      suggestion: "Work the result out from the input. If two tests disagree, settle which is right.",
    });
  }
  return findings;
}

/**
 * The test that the change mended may be the one that comes first, and then its neighbour is the one to
 * suffer.
 */
async function testThatNeedsOthers(trial: Trial): Promise<TestResult | undefined> {
  const fixed = await trial.fixed();
  const [first] = fixed;
  if (!first) return undefined;
  const later = trial.passing.slice(trial.passing.indexOf(first)).filter((test) => !fixed.includes(test));
  for (const test of [...fixed, ...later].slice(0, MOST_TESTS)) {
    if (!(await trial.failsAlone(test, "head"))) continue;
    if (fixed.includes(test) || !(await trial.failsAlone(test, "base"))) return test;
  }
  return undefined;
}
