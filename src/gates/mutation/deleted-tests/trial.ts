import type { DeletionTrial } from "../../../core/mutation/deletion.ts";
import { isAlive, type Mutant, type MutantResult } from "../../../core/mutation/mutant.ts";
import { count } from "../../../core/text.ts";
import type { Suite } from "../../../testing/suites/suite.ts";
import type { GateInput } from "../../gate.ts";
import { canConfine } from "../confinement.ts";
import { describeBreak } from "../findings.ts";
import { ResultsBySuite } from "../results-by-suite.ts";
import { jobFor, runRounds, type SharedJob } from "../rounds.ts";
import { surveyInWorkers } from "../strategies/workers/index.ts";
import { findCandidates, relocate } from "./candidates.ts";
import { type Deletion, mayHold } from "./deletion.ts";
import { type Sample, type Survey, sampleByCoverage, sampleByNames } from "./sample.ts";

export interface TrialInput {
  head: GateInput;
  /** The same, for the tree that has the deleted tests back. */
  restored: GateInput;
  /** The suite that ran the deleted tests, and all those of the head. */
  suite: Suite;
  suites: readonly Suite[];
  deadline: number;
}

/** One of the two trees, with the mutants as they lie in it. */
type Side = SharedJob & { mutants: readonly Mutant[] };

/** By the mutants' ids. */
type Results = ReadonlyMap<number, MutantResult>;

interface Comparison {
  /** The mutants as they lie in the head. */
  mutants: readonly Mutant[];
  /** With the remaining tests, and with the restored files. */
  now: Results;
  before: Results;
}

export function unknown({ file }: Deletion, reason: string): DeletionTrial {
  return {
    file: file.path,
    outcome: "unknown",
    evidence: `Mutants could not settle whether this is a loss: ${reason}.`,
  };
}

/**
 * Tries a sample of mutants on the tests that remain in the same files, and those that live on the deleted tests.
 * Only what these kill is put to the whole suite, where a survivor costs most.
 */
export async function compareKills(
  deletions: readonly Deletion[],
  input: TrialInput,
): Promise<DeletionTrial[]> {
  const { head, restored, suite, suites, deadline } = input;
  const candidates = await findCandidates(
    deletions.map(({ path }) => path),
    suite,
    restored.context,
  );
  const files = [...candidates.sources.keys()];
  const texts = await head.context.head.readAll(files);
  const now = { ...head, deadline, texts, mutants: relocate(candidates, texts) };
  const before = {
    ...restored,
    deadline,
    texts: await restored.context.head.readAll(files),
    mutants: candidates.mutants,
    testFiles: deletions.map(({ path }) => path),
  };

  const survey = await surveyBoth(before, now, suite);
  const samples = deletions.map((deletion) => {
    const sample = survey
      ? sampleByCoverage(deletion, survey, candidates)
      : sampleByNames(deletion, candidates);
    return { deletion, sample: { ...sample, doubt: sample.doubt ?? candidates.doubt } };
  });
  const sampled = samples.flatMap(({ sample }) => sample.mutants);
  const testFiles = deletions.filter(({ hasRemaining }) => hasRemaining).map(({ file }) => file.path);
  const nearby = await tryOn({ ...now, testFiles }, testFiles.length > 0 ? sampled : [], [suite]);
  const killedNearby = new Map([...nearby].filter(([, { kind }]) => kind === "killed"));
  const living = sampled.filter(({ id }) => !killedNearby.has(id));
  const withDeleted = await tryOn(before, living, [suite]);
  const overall = await tryOn(
    now,
    living.filter(({ id }) => withDeleted.get(id)?.kind === "killed"),
    suites,
  );
  const comparison = {
    mutants: now.mutants,
    now: new Map([...killedNearby, ...overall]),
    before: withDeleted,
  };
  return samples.map(({ deletion, sample }) => judge(deletion, sample, comparison, deletions.length === 1));
}

async function surveyBoth(old: Side, now: Side, suite: Suite): Promise<Survey | undefined> {
  const scripts = [suite.script, ...Object.values(suite.scripts)];
  if (old.mutants.length === 0 || !(await canConfine([...old.texts.keys()], scripts))) return undefined;
  now.context.progress("measuring what the deleted tests reach");
  const survey = async (side: Side): ReturnType<typeof surveyInWorkers> => {
    const context = { ...side.context, progress: () => undefined };
    return surveyInWorkers({ ...(await jobFor(suite, side)), context, controlRuns: 1 }, side.mutants);
  };
  const before = await survey(old);
  const after = before && (await survey(now));
  return before && after && { before, after };
}

async function tryOn(side: Side, wanted: readonly Mutant[], suites: readonly Suite[]): Promise<Results> {
  const ids = new Set(wanted.map(({ id }) => id));
  const mutants = side.mutants.filter(({ id }) => ids.has(id));
  const results = new ResultsBySuite(mutants, suites, true);
  const texts = new Map([...side.texts].filter(([path]) => mutants.some(({ file }) => file === path)));
  await runRounds(results, { ...side, texts });
  return new Map(results.queue.decided().map(({ mutant, result }) => [mutant.id, result]));
}

function judge(
  deletion: Deletion,
  sample: Sample,
  { mutants, now, before }: Comparison,
  isAlone: boolean,
): DeletionTrial {
  const { path: file } = deletion.file;
  const lost = mutants.find(({ id }) => {
    const old = before.get(id);
    const isOwnKill =
      old?.kind === "killed" && (old.by === deletion.path || (isAlone && mayHold(deletion, old.by)));
    return isOwnKill && isAlive(now.get(id));
  });
  if (lost) {
    const evidence = `The old tests of this file fail when ${describeBreak(lost)} at ${lost.file}:${lost.line}, and no test does now.`;
    return { file, outcome: "lost", evidence, source: lost.file };
  }

  const isKilled = ({ id }: Mutant): boolean => now.get(id)?.kind === "killed";
  const wasMissed = ({ id }: Mutant): boolean => before.has(id) && before.get(id)?.kind !== "killed";
  const open = sample.mutants.filter((mutant) => !isKilled(mutant) && !wasMissed(mutant)).length;
  if (open > 0)
    return unknown(deletion, `${open} of ${count(sample.mutants.length, "mutant")} could not be decided`);
  if (sample.doubt) return unknown(deletion, sample.doubt);
  return sample.mutants.some(isKilled)
    ? { file, outcome: "kept" }
    : unknown(deletion, "the deleted tests kill no mutant");
}
