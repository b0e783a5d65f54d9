import { type GateResult, skipped } from "../../core/gates.ts";
import { Campaign } from "../../core/mutation/campaign.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { emptyShare, NONE_COMPILED } from "../../core/mutation/tally.ts";
import { shareOf } from "../../core/shard.ts";
import { count } from "../../core/text.ts";
import { uncovered } from "../../tools/suites/faults.ts";
import { findSuites } from "../../tools/suites/find.ts";
import { nameOf } from "../../tools/suites/suite.ts";
import type { Gate, GateContext } from "../gate.ts";
import { Examiner } from "./examiner.ts";
import { describe } from "./findings.ts";
import { Obstacle, OutOfTime } from "./job.ts";
import { Ledger, reaches } from "./ledger.ts";
import { NOTHING_TO_BREAK, targetsOf } from "./targets.ts";

const USUAL = { controlRuns: 1, repeatsKills: false };
const STRICT = { controlRuns: 3, repeatsKills: true };

type Remarks = Required<Pick<GateResult, "gaps" | "faults">>;

/** Breaks each changed line, and reports the breaks that no test notices. */
export const mutation: Gate = async (change, context) => {
  const { config } = context;
  const { engine } = config.mutation;
  if (engine !== "built-in") return (await import("./outside.ts")).mutateWith(engine, change, context);
  const deadline = performance.now() + config.mutation.budget * 1000;
  const { mutants, texts, leftOut, gaps } = targetsOf(change, config.mutation);
  if (mutants.length === 0) return { ...skipped(NOTHING_TO_BREAK), leftOut, gaps };

  // A line stays in one shard, since its mutants are tried in turn until one lives.
  const share = shareOf(new Campaign(mutants, true).lines, (line) => line.length, context.share).flat();
  if (share.length === 0) return { ...emptyShare(), leftOut, gaps };

  const { testCommand: command } = config.mutation;
  const suites = await findSuites(context.head, { ...config.test, ...(command && { command }) });
  const ledger = new Ledger(share, suites, config.mutation.exhaustive);
  const rigour = config.profile === "strict" ? STRICT : USUAL;
  const examiners = ledger.suites.map((suite) => {
    const baseline = context.suiteRuns.get(nameOf(suite));
    const reached = new Map([...texts].filter(([file]) => reaches(suite, file)));
    return new Examiner({ change, context, suite, texts: reached, baseline, deadline, ...rigour });
  });
  await holdRounds(ledger, examiners);

  const result = describe(ledger.campaign, texts);
  const untested = [...texts.keys()].filter((file) => !suites.some((suite) => reaches(suite, file)));
  const left = ledger.campaign.open().flat();
  const remarks = remarksOn(left, examiners, context);
  if (left.length === 0 && result.mutants?.total === 0) remarks.gaps.push(NONE_COMPILED);
  return {
    ...result,
    leftOut,
    gaps: [...gaps, ...uncovered(untested), ...remarks.gaps],
    faults: remarks.faults,
    provisional: left.length > 0,
  };
};

/** A kill in a later suite opens a line's next mutant to the earlier ones, so this goes round until none has work. */
async function holdRounds(ledger: Ledger, examiners: readonly Examiner[]): Promise<void> {
  for (let hasWorked = true; hasWorked; ) {
    hasWorked = false;
    for (const examiner of examiners) {
      const round = ledger.roundFor(examiner.job.suite);
      if (examiner.stop || round.open().length === 0) continue;
      await examiner.examine(round);
      ledger.settle(examiner.job.suite, round);
      hasWorked = true;
    }
  }
}

/** Why mutants were left undecided. */
function remarksOn(
  left: readonly Mutant[],
  examiners: readonly Examiner[],
  { config, after }: GateContext,
): Remarks {
  const remarks: Remarks = { gaps: [], faults: [] };
  const isStrict = config.profile === "strict";
  const files = [...new Set(left.map(({ file }) => file))];
  const needed = examiners.filter(({ job }) => files.some((file) => job.texts.has(file)));
  for (const { stop } of needed) {
    if (!(stop instanceof Obstacle)) continue;
    // An old or flaky failure that the tests gate lets by must not stop the change here.
    const isTolerated =
      stop.kind === "lack" || (stop.kind === "baseline" && after.includes("tests") && !isStrict);
    remarks[isTolerated ? "gaps" : "faults"].push(stop.message);
  }

  const late = needed.filter(({ stop }) => stop instanceof OutOfTime);
  const untried = left.filter(({ file }) => late.some(({ job }) => job.texts.has(file)));
  if (late.length > 0) {
    const sentences = [
      `The budget of ${config.mutation.budget} s ended with ${count(untried.length, "mutant")} left to try.`,
      ...late.map(({ stop }) => stop?.message),
      ...late
        .flatMap(({ doubts }) => [...doubts].slice(0, 1))
        .map((doubt) => `It was slow because ${doubt}.`),
      "Raise mutation.budget, divide the run with --shard, or make the change smaller.",
    ];
    remarks[isStrict ? "faults" : "gaps"].push(sentences.filter(Boolean).join(" "));
  }
  return remarks;
}
