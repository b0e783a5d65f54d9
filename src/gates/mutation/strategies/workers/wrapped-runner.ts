// A test script may start its runner from within a program, such as `ts-scripts test`, where no flag of ours can reach.
import { posix as path } from "node:path";
import { isWithin } from "../../../../platform/folders.ts";
import type { MutationJob } from "../../strategy.ts";

/** The summary that each runner prints, with its number of files, and the command that starts it plainly. */
const SUMMARIES = [
  { summary: /^ *Test Files .*\((\d+)\)$/m, script: "vitest run" },
  { summary: /^Test Suites: .*?(\d+) total$/m, script: "jest" },
];
const TEST_FILE = /(\.(test|spec)|\/__tests__\/.*)\.[cm]?[jt]sx?$/;
/** The plain runner may take up other tests too, and slow ones. It gets this many times the script's own time. */
const PATIENCE = { runs: 10, leastMs: 20_000 };

export interface WrappedRunner {
  /** The job, with the runner called directly. Its settings may differ, so only its kills tell anything. */
  job: MutationJob;
  /** Whether the script, too, runs this file of tests. */
  isInScript(file: string): boolean;
}

/** The runner that a script which names none was seen to start. */
export async function findWrappedRunner(job: MutationJob): Promise<WrappedRunner | undefined> {
  const { suite, baseline, context } = job;
  if (!baseline?.byExitCode || suite.isVerbatim || job.testFiles) return undefined;
  const { output } = baseline;
  const seen = SUMMARIES.find(({ summary }) => summary.test(output));
  if (!seen) return undefined;
  const files = [...(await context.head.paths())].filter(
    (file) => isWithin(suite.dir, file) && TEST_FILE.test(`/${file}`),
  );
  const ranAll = Number(seen.summary.exec(output)?.[1]) === files.length;
  const named = new Set(output.split(/\s+/));
  const allowedMs = Math.max(PATIENCE.leastMs, PATIENCE.runs * baseline.ms);
  const now = performance.now();
  const deadline = now + Math.min(allowedMs, (job.deadline - now) / 2);
  return {
    job: { ...job, deadline, suite: { ...suite, script: seen.script, adapt: undefined } },
    isInScript: (file) => (ranAll && files.includes(file)) || named.has(path.relative(suite.dir, file)),
  };
}
