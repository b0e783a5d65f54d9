// A changed line is often mostly old code. A weak spot in that part is worth a note, but is not the change's doing.
import { type Change, type ChangedFile, linesIn } from "../../core/change.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { mutantsOf } from "../../languages/mutants/index.ts";
import { parse } from "../../languages/parse.ts";

type Draft = Omit<Mutant, "id">;

/** Marks the mutants that the replaced lines had too. They go behind those of the new code, which they must not hide. */
export function withInheritedLast(mutants: readonly Mutant[], { files }: Change): Mutant[] {
  return files.flatMap((file) => {
    const own = mutants.filter((mutant) => mutant.file === file.path);
    const former = own.length > 0 ? formerBreaksOf(file) : new Set();
    return own
      .map(
        (mutant): Mutant =>
          former.has(keyOf(mutant, file, "added")) ? { ...mutant, isInherited: true } : mutant,
      )
      .sort((one, other) => one.line - other.line || rankOf(one) - rankOf(other));
  });
}

const rankOf = ({ isInherited, needsWitness }: Mutant): number =>
  needsWitness ? 2 : Number(isInherited ?? 0);

function formerBreaksOf(file: ChangedFile): Set<string> {
  const old = file.before && parse(file.before);
  const replaced = file.hunks.flatMap(({ added, removed }) => (added.count > 0 ? linesIn(removed) : []));
  const mutants = old ? mutantsOf(old, file.path, new Set(replaced)) : [];
  return new Set(mutants.map((mutant) => keyOf(mutant, file, "removed")));
}

/** The same break of the same code in the same hunk, however it is laid out. */
function keyOf(
  { line, original, replacement }: Draft,
  { hunks }: ChangedFile,
  side: "added" | "removed",
): string {
  const hunk = hunks.findIndex(({ [side]: { start, count } }) => start <= line && line < start + count);
  return JSON.stringify([hunk, ...[original, replacement].map((code) => code.replace(/[\s,]+/g, ""))]);
}
