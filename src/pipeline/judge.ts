import { type Change, changedLineCount } from "../core/change.ts";
import { GATES } from "../core/gates.ts";
import { hasPostponedTool } from "../core/policy.ts";
import { routeOf } from "../core/route.ts";
import { checkShard } from "../core/shard.ts";
import type { ChangeSummary, Verdict } from "../core/verdict.ts";
import { effectsOf } from "../languages/effects.ts";
import { forgetAttempts } from "../state/fix-attempts.ts";
import { rememberJudged } from "../state/judged-changes.ts";
import { notesOnEarlierCommits } from "../state/receipts/branch-coverage.ts";
import { wantsAdvice } from "./advisory.ts";
import { execute } from "./execute.ts";
import { groundsOf, issueOrWithdrawReceipt } from "./issue-receipt.ts";
import { isWholeRun, type JudgeOptions, withAliasesResolved } from "./options.ts";
import { assembleVerdict } from "./outcome.ts";
import { plan, selectGates } from "./plan.ts";
import { prepare } from "./prepare.ts";
import { recordInLedger } from "./record.ts";
import { asShard } from "./shards/shard-verdict.ts";
import { inTurn } from "./turns.ts";
import { saveLastRun } from "./verdicts/last-run.ts";

/**
 * Judges a change in a git repository. A gate that cannot decide makes a verdict too, with the status
 * "error". A wrong call or configuration rejects with a UsageError, and an abort with the signal's reason.
 */
export async function judge(asked: JudgeOptions = {}): Promise<Verdict> {
  const options = withAliasesResolved(asked);
  const started = performance.now();
  const gates = selectGates(options);
  const shard = options.shard && checkShard(options.shard);
  const { run, rules, notes } = await prepare(options);
  // A merge with no edit of its own is still tested, and must not be reported as an empty change.
  const change = summarise((run.change.files.length === 0 && run.wholeMerge?.change) || run.change);
  if (options.paths?.length) change.paths = [...options.paths];
  run.emit({ kind: "planned", change, gates });

  const effects = run.change.files.flatMap(effectsOf);
  // A page that code or tests read is part of the program. A scan is spared the search.
  if (gates.includes("tests") && !effects.includes("code")) {
    const { findReaders } = await import("../languages/readers.ts");
    if ((await findReaders(run.change.files, run.head)).size > 0) effects.push("code");
  }
  const route = routeOf(effects, options.hotfix ?? false);
  const isAdvised = route !== "code" && (await wantsAdvice(run.change, run.config));
  const steps = plan(gates, { ...run, route, isAdvised }, options);
  const [outcomes, warnings] = await Promise.all([
    inTurn(run, gates, options, (signal) => execute({ ...run, signal }, steps)),
    // Ctrl-C reaches our git processes too, and their failure must not cost the results that are in.
    notesOnEarlierCommits(run.repository, change.base).catch((error: unknown) =>
      run.signal.aborted ? [] : Promise.reject(error),
    ),
  ]);
  const rows = outcomes.map((outcome) => outcome.row);
  if (rows.some(({ gate, result }) => result === "FAIL" && GATES[gate].resetsCleanCycles)) {
    await (await import("../state/review-history.ts")).resetCleanCycles(run.repository);
  }
  const decided = assembleVerdict(
    { profile: run.config.profile, route, change, gates: rows },
    outcomes,
    run.waivers,
  );
  const review = outcomes.find((outcome) => outcome.result.review)?.result.review;
  const whole: Verdict = {
    ...decided,
    ...(review && { review }),
    notes: [...notes, ...notesOnScope(options, change), ...warnings],
    ms: Math.round(performance.now() - started),
  };
  const isAborted = run.signal.aborted;
  const verdict: Verdict = isAborted && whole.passed ? { ...whole, passed: false, status: "error" } : whole;
  if (verdict.passed && isWholeRun(options)) forgetAttempts(run.repository);
  const receipt = await issueOrWithdrawReceipt(verdict, outcomes, run, rules, options);
  const settled = { ...verdict, ...(receipt && { receipt }) };
  if (isAborted) {
    options.onAbort?.(settled);
    throw run.signal.reason;
  }
  // The ledger would take the findings of the other shards for fixed, and this one's ids for final.
  const given = await (shard
    ? asShard(settled, shard, run, outcomes, options, groundsOf(settled, outcomes, run, rules, options))
    : recordInLedger(settled, run, options));
  const isByRules = isWholeRun(options) && !options.profile && !options.settings;
  const isDecided = isByRules && (given.status === "fail" || !hasPostponedTool(rows));
  await Promise.all([
    saveLastRun(run.repository, given),
    isDecided && rememberJudged(run.repository, given, run.inputs),
  ]);
  return given;
}

function summarise({ base, tree, baseLabel, headLabel, files }: Change): ChangeSummary {
  return { base, tree, baseLabel, headLabel, files: files.length, lines: changedLineCount(files) };
}

function notesOnScope({ paths, only, skip }: JudgeOptions, change: ChangeSummary): string[] {
  const notes: string[] = [];
  if (paths?.length) notes.push(`Only changes under ${paths.join(", ")} were judged.`);
  if (only) notes.push(`Only these gates were asked for: ${only.join(", ")}.`);
  if (skip?.length) notes.push(`These gates were left out: ${skip.join(", ")}.`);
  if (change.base === change.tree)
    notes.push('To judge the last commit, use "--base HEAD~1"; for every file, "--full".');
  return notes;
}
