import { explanationOf } from "../../../core/errors.ts";
import type { GateResult } from "../../../core/gates.ts";
import { sumOf } from "../../../core/lists.ts";
import { languageOf } from "../../../languages/index.ts";
import { keepsBehaviour } from "../../../languages/refactoring.ts";
import { isWithin } from "../../../platform/folders.ts";
import type { Suite } from "../../../testing/suites/suite.ts";
import { InstallError } from "../../../workspace/workspace.ts";
import type { GateInput } from "../../gate.ts";
import { splitChange } from "../../split-change.ts";
import { findTestEdits, type TestEdit } from "./edits.ts";
import { withOldTests } from "./old-tree.ts";
import { findingsFor } from "./policy.ts";
import { type OldTestsInput, runSuite, type SuiteOutcome, UnusableRun } from "./runs.ts";
import { SourceDiff } from "./source-diff.ts";

export interface OldTestsResult
  extends Pick<GateResult, "findings" | "gaps" | "faults" | "notCompared" | "answered" | "provisional"> {
  /** How many old tests ran on the new source. */
  ran: number;
}

/** Runs the tests as they were on the base against the new source. */
export async function runOldTests(gate: GateInput): Promise<OldTestsResult> {
  const { change, context } = gate;
  const edits = context.isAudit ? [] : await findTestEdits(gate);
  if (edits.length === 0) return { findings: [], ran: 0 };

  const sources = splitChange(change).source;
  const source = new SourceDiff(sources);
  const { outcomes, gaps } = await runAll(edits, {
    ...gate,
    oldTree: await withOldTests(edits, gate),
    source,
    isSourceKept: keepsBehaviour(sources),
  });
  const regressions = outcomes.flatMap((outcome) => outcome.regressions);
  return {
    findings: [...findingsFor(regressions, source, change), ...outcomes.flatMap(({ silenced }) => silenced)],
    gaps,
    provisional: gaps.length > 0,
    notCompared: outcomes.flatMap(({ notCompared }) => notCompared),
    answered: outcomes.flatMap(({ answered }) => answered),
    ran: sumOf(outcomes, ({ ran }) => ran),
  };
}

/** Each edit goes to the innermost suite that runs a test for it. */
async function runAll(
  edits: readonly TestEdit[],
  input: OldTestsInput,
): Promise<{ outcomes: SuiteOutcome[]; gaps: string[] }> {
  const outcomes: SuiteOutcome[] = [];
  const gaps: string[] = [];
  let waiting = edits;
  for (const suite of (await input.context.tests.suites(input.oldTree)).toReversed()) {
    const own = waiting.filter(
      ({ file: { path } }) => isWithin(suite.dir, path) && (suite.tests(path) || !languageOf(path)),
    );
    if (own.length === 0) continue;
    try {
      const outcome = await runSuite(variantFor(own, suite), own, input);
      outcomes.push(outcome);
      if (outcome.ran + outcome.notCompared.length === 0) continue;
    } catch (error) {
      if (!(error instanceof UnusableRun || error instanceof InstallError)) throw error;
      gaps.push(`The old tests could not be compared: ${explanationOf(error)}`);
    }
    waiting = waiting.filter((edit) => !own.includes(edit) || !languageOf(edit.file.path));
  }
  return { outcomes, gaps };
}

/**
 * Where only examples were edited, and only a command of CI's runs them, that command takes the suite's
 * place.
 */
function variantFor(edits: readonly TestEdit[], suite: Suite): Suite {
  const variant = suite.variants?.find(
    ({ script, needsServices }) => script.includes("--doctest") && !needsServices,
  );
  const areExamples = edits.every(({ kind }) => kind === "inline" || kind === "page");
  return variant && areExamples ? { ...suite, script: variant.script, adapt: variant.adapt } : suite;
}
