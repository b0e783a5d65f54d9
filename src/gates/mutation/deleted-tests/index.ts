// Settles `integrity`'s guess that a deleted test is a loss, by whether the remaining tests kill what it killed.
import { messageOf } from "../../../core/errors.ts";
import type { GateResult } from "../../../core/gates.ts";
import { groupBy } from "../../../core/lists.ts";
import { type DeletionTrial, filesLosingTests } from "../../../core/mutation/deletion.ts";
import { listSome } from "../../../core/text.ts";
import { isWithin } from "../../../platform/folders.ts";
import { Tree } from "../../../platform/git/tree.ts";
import { describeSuite, type Suite } from "../../../testing/suites/suite.ts";
import type { GateContext, GateInput } from "../../gate.ts";
import { type Deletion, deletionIn, whyNotPassing, withTestsRestored } from "./deletion.ts";
import { compareKills, type TrialInput, unknown } from "./trial.ts";

const BUDGET_MS = 60_000;
/** The whole suite runs once to measure coverage, and may have to run again for the mutants. */
const RUNS_OF_SUITE = 2;

type Deletions = Pick<GateResult, "deletions" | "provisional">;

/** Does nothing unless `integrity` has reported a deleted test. Of a run's shards, the first does it all. */
export async function tryDeletedTests(head: GateInput, gateDeadline: number): Promise<Deletions> {
  const { change, context } = head;
  const reported = filesLosingTests(context.earlier);
  if (reported.length === 0 || (context.share?.index ?? 1) > 1) return {};
  const all = change.files.filter(({ path }) => reported.includes(path)).map(deletionIn);
  const suites = await context.tests.suites(change.tree, context.config.mutation.testCommand);
  const suiteOf = ({ path }: Deletion): Suite | undefined =>
    suites.findLast((suite) => isWithin(suite.dir, path) && suite.tests(path));
  await context.tests.takeTurn();
  const deadline = Math.min(gateDeadline, performance.now() + BUDGET_MS);

  const deletions: DeletionTrial[] = [];
  let hasFailed = false;
  for (const [suite, own] of groupBy(all, suiteOf)) {
    try {
      deletions.push(
        ...(suite
          ? await tryInSuite(own, { head, suite, suites, deadline })
          : own.map((one) => unknown(one, "no suite runs this file"))),
      );
    } catch (error) {
      context.signal.throwIfAborted();
      hasFailed = true;
      deletions.push(...own.map((one) => unknown(one, messageOf(error).replace(/\.$/, ""))));
    }
  }
  return { deletions, provisional: hasFailed || performance.now() >= deadline };
}

async function tryInSuite(
  deletions: readonly Deletion[],
  input: Omit<TrialInput, "restored">,
): Promise<DeletionTrial[]> {
  const { head, suite, deadline } = input;
  const { change, context } = head;
  const usual = await context.tests.recall({ tree: change.tree, suite });
  if (performance.now() + RUNS_OF_SUITE * (usual?.ms ?? 0) >= deadline)
    return deletions.map((one) =>
      unknown(one, `${describeSuite(suite)} is too slow for the time that this check has`),
    );

  const tree = await withTestsRestored(deletions, head);
  const run = await context.tests.run({
    tree,
    suite,
    select: { files: deletions.map(({ path }) => path) },
    pacedBy: change.tree,
    describe: (command) => `running ${command} with the deleted tests`,
  });
  const refused = deletions.flatMap((one) => {
    const reason = whyNotPassing(one, run);
    return reason ? unknown(one, reason) : [];
  });
  const passing = deletions.filter(({ file }) => !refused.some((trial) => trial.file === file.path));
  if (passing.length === 0) return refused;
  // Mutants need a green suite, so the other files are tried without these.
  if (refused.length > 0) return [...refused, ...(await tryInSuite(passing, input))];
  const restored = {
    change: { ...change, tree },
    context: { ...context, head: new Tree(context.repository, tree) },
  };
  return compareKills(deletions, { ...input, restored });
}

/** The gate's result with the trials in it. If they settled anything, the gate no longer counts as skipped. */
export function withDeletions(
  result: GateResult,
  { deletions, provisional }: Deletions,
  { share }: GateContext,
): GateResult {
  if (!deletions) return result;
  const describe = (outcome: DeletionTrial["outcome"], verdict: string): string | false => {
    const files = deletions.filter((trial) => trial.outcome === outcome).map(({ file }) => file);
    return files.length > 0 && `the tests deleted from ${listSome(files)} are ${verdict}`;
  };
  const settled = [describe("kept", "no loss"), describe("lost", "a loss")].filter(Boolean);
  const whole = { ...result, deletions, provisional: result.provisional || provisional };
  // Shards are joined by their counts, which are about the changed lines alone.
  if (settled.length === 0 || share) return whole;
  return { ...whole, skipped: undefined, summary: [result.summary, ...settled].filter(Boolean).join("; ") };
}
