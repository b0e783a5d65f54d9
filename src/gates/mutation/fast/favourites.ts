import type { Fate } from "../../../core/mutation/mutant.ts";
import { roleOf } from "../../../languages/roles.ts";
import { nameOf } from "../../../tools/suites/suite.ts";
import type { FastJob } from "./fast-path.ts";

const keyOf = ({ suite }: FastJob, source: string): unknown => ["killers", 1, nameOf(suite), source];

/** The test files to try first: those that killed these sources' mutants last time, then those that changed. */
export async function favouritesOf(job: FastJob): Promise<string[]> {
  const sources = [...job.texts.keys()];
  const killers = await Promise.all(
    sources.map((source) => job.context.cache.get<string[]>(keyOf(job, source))),
  );
  const changed = job.change.files.map(({ path }) => path).filter((path) => roleOf(path) === "test");
  return [...new Set([...killers.flatMap((files) => files ?? []), ...changed])];
}

export async function rememberKillers(job: FastJob, fates: ReadonlyMap<number, Fate>): Promise<void> {
  for (const source of job.texts.keys()) {
    const killers = job.lines.flat().flatMap(({ id, file }) => {
      const fate = fates.get(id);
      return (file === source && fate?.kind === "killed" && fate.by) || [];
    });
    if (killers.length > 0) await job.context.cache.set(keyOf(job, source), [...new Set(killers)]);
  }
}
