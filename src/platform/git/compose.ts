import type { TreeId } from "../../core/change.ts";
import { listChangedEntries, type TreeEntry } from "./entries.ts";
import type { Repository } from "./repository.ts";
import { writeEditedTree } from "./snapshot.ts";

/** A changed file to take back, by the path that the change knows it by. With `text`, that replaces the base's content. */
export interface Reversion {
  path: string;
  text?: string;
}

/** The head's tree with some of its changed files as the base has them. */
export async function revertIn(
  repository: Repository,
  { base, tree }: { base: TreeId; tree: TreeId },
  reversions: readonly Reversion[],
): Promise<TreeId> {
  const texts = new Map(reversions.map(({ path, text }) => [path, text]));
  const pairs = (await listChangedEntries(repository, base, tree)).filter(({ path }) => texts.has(path));
  const removed = pairs.flatMap(({ after }) => after?.path ?? []);
  const written: TreeEntry[] = [];
  for (const { path, before } of pairs) {
    if (!before) continue;
    const input = texts.get(path);
    const blob = input ? await repository.gitText(["hash-object", "-w", "--stdin"], { input }) : before.blob;
    written.push({ ...before, blob });
  }
  return writeEditedTree(repository, tree, { removed, written });
}
