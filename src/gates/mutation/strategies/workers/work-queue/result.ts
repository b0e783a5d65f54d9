import path from "node:path";
import type { Mutant, MutantResult } from "../../../../../core/mutation/mutant.ts";
import { listSome } from "../../../../../core/text.ts";
import type { QueueState } from "../../../../../testing/harness/work-queue/queue-state.ts";
import type { BatchResult } from "../../../strategy.ts";
import { loadMarkerOf } from "../javascript/compile-in.ts";

/** `elsewhere` holds the mutants whose sites ran out of the harness's sight, as in a child process. */
export function resultOf(
  progress: QueueState,
  switched: readonly Mutant[],
  elsewhere: ReadonlySet<number>,
  root: string,
): BatchResult {
  const relative = (file: string): string => path.relative(root, file);
  const reaching = (id: number): string[] =>
    progress.files.filter(({ reached }) => reached.has(id)).map((file) => relative(file.path));
  const isHidden = ({ id, file }: Mutant): boolean =>
    progress.unstable.has(id) || elsewhere.has(id) || elsewhere.has(loadMarkerOf(file, switched));

  const fates = new Map<number, MutantResult>();
  const coveredBy = new Map<number, string[]>();
  for (const mutant of switched) {
    const { id, file } = mutant;
    const kill = progress.kills.get(id);
    const isCoverageKnown =
      progress.hasFullCoverage() && !isHidden(mutant) && reaching(loadMarkerOf(file, switched)).length > 0;
    if (kill) fates.set(id, { kind: "killed", how: kill.how, by: relative(kill.by) });
    else if (!isCoverageKnown) continue;
    else if (progress.isAlive(id))
      fates.set(id, { kind: reaching(id).length > 0 ? "survived" : "uncovered" });
    else coveredBy.set(id, reaching(id));
  }

  const undecided = switched.filter(({ id }) => !fates.has(id));
  const filesOf = (mutants: Mutant[]): string[] => [...new Set(mutants.map(({ file }) => file))];
  const troubles = {
    "failed with no mutant on": progress.files
      .filter(({ broken }) => broken)
      .map((file) => relative(file.path)),
    "also ran out of sight, or not in every run": filesOf(undecided.filter(isHidden)),
    "had a mutant that upset its worker": filesOf(undecided.filter(({ id }) => progress.abandoned.has(id))),
  };
  const doubts = Object.entries(troubles).flatMap(([what, files]) =>
    files.length > 0 ? `${listSome(files)} ${what}` : [],
  );
  return { results: fates, coveredBy, fallbackReasons: progress.refusal ? [progress.refusal] : doubts };
}
