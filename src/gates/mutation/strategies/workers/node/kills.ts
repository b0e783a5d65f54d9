import type { WorkerTestId } from "../../../../../testing/harness/warm/protocol.ts";
import { describeSuite } from "../../../../../testing/suites/suite.ts";
import type { MutantBatch } from "../../../strategy.ts";

export interface KillingTest {
  file: string;
  line: number;
  test: WorkerTestId;
}

const keyOf = ({ suite }: MutantBatch, source: string): unknown => [
  "killing tests",
  1,
  describeSuite(suite),
  source,
];

/** The last run's kills. They only put tests in order, so it does no harm if they are out of date. */
export async function recallKills(job: MutantBatch): Promise<KillingTest[]> {
  const sources = [...job.texts.keys()];
  const kept = await Promise.all(
    sources.map((source) => job.context.cache.get<KillingTest[]>(keyOf(job, source))),
  );
  return kept
    .flatMap((kills) => kills ?? [])
    .map((kill) => ({ ...kill, test: job.workspace.root + kill.test }));
}

export async function rememberKills(job: MutantBatch, kills: readonly KillingTest[]): Promise<void> {
  const { root } = job.workspace;
  for (const source of new Set(kills.map(({ file }) => file))) {
    const own = kills.filter(({ file, test }) => file === source && test.startsWith(root));
    const portable = own.map((kill) => ({ ...kill, test: kill.test.slice(root.length) }));
    await job.context.cache.set(keyOf(job, source), portable);
  }
}
