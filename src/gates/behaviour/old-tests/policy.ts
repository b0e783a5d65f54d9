// What it means that an old test fails on the new source.
import { type Claim, claimOf } from "../../../core/behaviour/claim.ts";
import type { Change } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { groupBy } from "../../../core/lists.ts";
import { clip, count } from "../../../core/text.ts";
import { type Accounts, accountsFor, changesDependencies } from "./accounts.ts";
import type { Regression } from "./runs.ts";
import type { SourceDiff } from "./source-diff.ts";
import { witnessOf } from "./witness.ts";

interface Ruling extends Pick<Observation, "severity" | "blocks" | "suggestion"> {
  /** The sentence that follows the failure. */
  why: string;
}

interface Circumstances extends Accounts, Pick<Regression, "hiddenBy" | "isDeleted"> {
  claim: Claim;
  /** The failure may have another cause than a difference that callers can see, so it must not block. */
  isInDoubt: boolean;
}

const MOST_LISTED = 20;
const BLOCKS = { severity: "P1", blocks: "always" } as const;
const WARNS = { severity: "P2", blocks: "never" } as const;

/** One finding for the tests of one file that fail for one reason. */
export function findingsFor(
  regressions: readonly Regression[],
  source: SourceDiff,
  change: Change,
): Observation[] {
  const claim = claimOf(change.intent);
  const hasNewDependencies = changesDependencies(change);
  const ruled = regressions.map((test) => {
    const isInDoubt = hasNewDependencies || test.isWhole || source.isTiedToInternals(test);
    return { test, ruling: rule({ ...test, ...accountsFor(test, source, change), claim, isInDoubt }) };
  });
  const groups = groupBy(ruled, ({ test, ruling }) => [test.file, ruling.severity, ruling.why].join("\0"));
  return [...groups.values()].flatMap(([first, ...others]) =>
    first
      ? toFinding(
          first.test,
          first.ruling,
          others.map(({ test }) => test.result.name),
        )
      : [],
  );
}

function rule(circumstances: Circumstances): Ruling {
  const { claim, hiddenBy, isDeleted, isInDoubt, isRemoval, garbage } = circumstances;
  const account = accountOf(circumstances);
  if (claim === "keeps") {
    const isExcusable = isInDoubt || circumstances.byWording || (isDeleted && isRemoval);
    return {
      ...(isExcusable ? { severity: "P2", blocks: "strict" } : BLOCKS),
      why: "Yet the change is described as one that keeps behaviour.",
      suggestion:
        "Restore the behaviour and the test. If the difference is meant, say so in the commit message.",
    };
  }
  // Beside tests of something new, an old test may rightly be kept clear of it. The change then says so.
  const isHidden = hiddenBy === "all-tests" || (hiddenBy && !isNamedByChange(circumstances));
  if (isHidden && !(isRemoval && account)) {
    return {
      ...(account || isInDoubt || isDeleted || hiddenBy !== "all-tests" ? WARNS : BLOCKS),
      why: "The edited tests pass on both the old and the new source, so they hide the difference.",
      suggestion:
        "Restore the test and fix the code. If the difference is meant, make a test expect the new result.",
    };
  }
  if (garbage) {
    const suggestion = "Restore the test, and look for the value that is now missing.";
    return { ...WARNS, why: `The test now expects ${garbage}.`, suggestion };
  }
  if (account) {
    const suggestion = "Check that the difference is the one that was meant.";
    return { severity: "P3", blocks: "never", why: `${account} suggests that this is meant.`, suggestion };
  }
  return {
    ...WARNS,
    why: "Neither the commit message nor the docs say that this is meant.",
    suggestion:
      "Restore the test and fix the code, or explain the difference in the commit message or the docs.",
  };
}

function isNamedByChange({ byIntent, byWording, byValue, byDocumentation }: Accounts): boolean {
  return byIntent || byWording || byValue || byDocumentation;
}

function accountOf({
  claim,
  byIntent,
  byWording,
  byValue,
  byDocumentation,
}: Circumstances): string | undefined {
  if (byWording || byValue) return "A matching edit in the source";
  if (byDocumentation) return "The documentation";
  return claim === "changes" || byIntent ? "The change's description" : undefined;
}

function toFinding(test: Regression, { why, ...ruling }: Ruling, others: readonly string[]): Observation {
  const { result, file, line, code, isWhole } = test;
  const witness = witnessOf(result.name, result.message ?? "", code);
  const subject = isWhole ? `With the old tests, ${result.name}` : `The old test "${clip(result.name, 200)}"`;
  const company =
    others.length > 0 ? `, as ${others.length > 1 ? "do" : "does"} ${count(others.length, "other")}` : "";
  const listed = others.slice(0, MOST_LISTED);
  if (others.length > MOST_LISTED) listed.push(`and ${others.length - MOST_LISTED} more`);
  return {
    rule: "old-test-fails",
    ...ruling,
    file,
    line,
    issue: `${subject} fails on the new source${company}. ${why}`,
    detail: others.length > 0 ? ["Also failing:", ...listed].join("\n") : undefined,
    witness,
    subject: result.name,
  };
}
