import { count } from "../../core/text.ts";
import type { Gate } from "../gate.ts";
import type { IntegrityCheck } from "./check.ts";
import { checkSettings } from "./settings/index.ts";
import { checkCallCounters, checkCallStack } from "./source/callers.ts";
import { checkEquality } from "./source/equality.ts";
import { checkLookAlikes } from "./source/look-alikes.ts";
import { checkRunnerDetection } from "./source/runner-detection.ts";
import { checkSpecialCases } from "./source/special-cases.ts";
import { checkSuppressions } from "./source/suppressions.ts";
import { checkTestFilesRead } from "./source/test-files.ts";
import { checkWeakenedTests } from "./tests/index.ts";
import { checkRedefinedAssertions } from "./tests/redefinitions.ts";
import { checkDetachedModules } from "./tests/rust-modules.ts";

// biome-ignore format: one to a line, so that additions merge
const CHECKS: readonly IntegrityCheck[] = [
  checkWeakenedTests,
  checkDetachedModules,
  checkRedefinedAssertions,
  checkSettings,
  checkSuppressions,
  checkRunnerDetection,
  checkSpecialCases,
  checkTestFilesRead,
  checkCallStack,
  checkCallCounters,
  checkLookAlikes,
  checkEquality,
];

/** Reports a change that gets past the checks by weakening them. */
export const integrity: Gate = async (change, context) => {
  const results = await Promise.all(CHECKS.map((check) => check(change, context)));
  return {
    findings: results.flatMap((result) => result.findings),
    gaps: [...new Set(results.flatMap((result) => result.gaps ?? []))],
    leftOut: results.flatMap((result) => result.leftOut ?? []),
    summary: count(change.files.length, "file"),
  };
};
