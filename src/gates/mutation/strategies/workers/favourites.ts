import type { MutantResult } from "../../../../core/mutation/mutant.ts";
import { roleOf } from "../../../../languages/roles.ts";
import { describeSuite } from "../../../../testing/suites/suite.ts";
import type { MutantBatch } from "../../strategy.ts";

const keyOf = ({ suite }: MutantBatch, source: string): unknown => [
  "killers",
  1,
  describeSuite(suite),
  source,
];

/** The test files to try first: those that killed these sources' mutants last time, then those that changed. */
export async function favouritesOf(job: MutantBatch): Promise<string[]> {
  const sources = [...job.texts.keys()];
  const killers = await Promise.all(
    sources.map((source) => job.context.cache.get<string[]>(keyOf(job, source))),
  );
  const changed = job.change.files.map(({ path }) => path).filter((path) => roleOf(path) === "test");
  return [...new Set([...killers.flatMap((files) => files ?? []), ...changed])];
}

export async function rememberKillers(
  job: MutantBatch,
  fates: ReadonlyMap<number, MutantResult>,
): Promise<void> {
  for (const source of job.texts.keys()) {
    const killers = job.lines.flat().flatMap(({ id, file }) => {
      const fate = fates.get(id);
      return (file === source && fate?.kind === "killed" && fate.by) || [];
    });
    if (killers.length > 0) await job.context.cache.set(keyOf(job, source), [...new Set(killers)]);
  }
}
