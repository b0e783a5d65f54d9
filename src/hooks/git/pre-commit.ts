import type { Config } from "../../config/config.ts";
import { loadConfigForChange } from "../../config/of-change.ts";
import { isPostponed, withoutPostponed } from "../../core/policy.ts";
import { EXIT_CODES, type Verdict } from "../../core/verdict.ts";
import { isInCi } from "../../platform/environment.ts";
import { compare } from "../../platform/git/comparison.ts";
import { checkCoverage } from "../../state/receipts/coverage.ts";
import type { GitHook, HookContext } from "./hook-context.ts";
import type { StagedRun } from "./staged-run.ts";

const change = { kind: "staged" } as const;

export const preCommit: GitHook = async (context) => {
  const staged = await compare(context.repository, change);
  const coverage = await checkCoverage(context.repository, staged);
  if (coverage.covered) {
    if (coverage.chain.length > 0) context.say("The staged change has a receipt.");
    return EXIT_CODES.pass;
  }
  if (process.env.PROOFMARK_WIP === "1") {
    const verdict = await context.judge({ change, job: "scan" });
    return conclude(
      context,
      verdict,
      "Work in progress: the scans passed. The other gates are owed to the push.",
    );
  }

  const config = await loadConfigForChange(context.repository, staged);
  const { verdict, isGoingOn } = await judgeWithinBudget(context, config);
  const postponed = verdict.gates.filter(isPostponed).map(({ gate }) => gate);
  if (postponed.length === 0) {
    const { receipt } = verdict;
    const sentence =
      receipt?.earned === false
        ? `Nothing blocks the staged change, but it has no receipt: ${receipt.reason}. The push judges it again.`
        : "The staged change passed.";
    return conclude(context, verdict, sentence);
  }

  const next = isGoingOn
    ? 'The run goes on in the background, and "proofmark status" will show how it ended.'
    : '"proofmark --committed" settles that sooner.';
  const sentence = `Nothing blocks so far. Owed to the push: ${postponed.join(", ")}. ${next}`;
  return conclude(context, withoutPostponed(verdict), sentence);
};

async function judgeWithinBudget(context: HookContext, { profile, hooks }: Config): Promise<StagedRun> {
  // Under CI nobody would read how a background run ended.
  if (profile !== "strict" && hooks.background && !isInCi()) return context.judgeStaged(hooks.budget);
  const timeLimit = profile === "strict" ? undefined : hooks.budget;
  return { verdict: await context.judge({ change, timeLimit }), isGoingOn: false };
}

async function conclude(context: HookContext, verdict: Verdict, onPass: string): Promise<number> {
  const isClean = verdict.gates.every(({ result }) => result === "PASS" || result === "SKIP");
  if (!isClean) await context.report(verdict);
  context.say(
    verdict.passed
      ? onPass
      : 'Deal with the above, stage the result and commit again. "proofmark --staged" repeats the run.',
  );
  return EXIT_CODES[verdict.status];
}
