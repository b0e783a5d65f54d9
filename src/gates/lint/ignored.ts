import { posix as path } from "node:path";
import { matcher } from "../../core/globs.ts";
import type { Linter, LintJob } from "../../linters/linter.ts";
import type { Tree } from "../../platform/git/tree.ts";

/** The files of a job that the tool's settings ignore, going by the patterns in them. */
export async function findIgnoredFiles(
  job: LintJob,
  { ignores, readFileFilter: remit }: Linter,
  tree: Tree,
): Promise<string[]> {
  const takes = await remit?.(job, tree);
  if (takes) return job.files.filter((file) => !takes(path.normalize(file)));
  if (!ignores) return [];
  const [list, config] = await Promise.all([
    ignores.file && tree.read(path.join(job.folder, ignores.file)),
    job.config && tree.read(job.config),
  ]);
  const listed = (list ?? "").split("\n").map((line) => line.trim());
  const isIgnored = matcher([
    ...listed.filter((line) => /^[^#]/.test(line)),
    ...(ignores.inConfig?.(config ?? "") ?? []),
  ]);
  return job.files.filter((file) => isIgnored(path.normalize(file)));
}
