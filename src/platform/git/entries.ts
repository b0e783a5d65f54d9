import type { TreeId } from "../../core/change.ts";
import { splitNul } from "./command.ts";
import type { Repository } from "./repository.ts";

/** A path in a tree, not yet read. */
export interface TreeEntry {
  path: string;
  mode: string;
  blob: string;
}

export interface TreeEntryPair {
  /** The head's path, or the base's when the file was deleted. */
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

/**
 * `diff-tree` is plumbing, so it ignores the diff settings that people keep in their git configuration.
 * These pin what it does still read.
 */
export const DIFF_TREE = [
  "diff-tree",
  "-r",
  "--find-renames",
  "-l3000",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--ignore-submodules=none",
];

/** The paths that differ between two trees, with renames followed. */
export async function listChangedEntries(
  repository: Repository,
  base: TreeId,
  tree: TreeId,
): Promise<TreeEntryPair[]> {
  // Without -z, git quotes unusual file names.
  const fields = splitNul(
    await repository.git([...DIFF_TREE, "--raw", "--no-abbrev", "-z", base, tree]),
  ).values();
  const pairs: TreeEntryPair[] = [];
  for (const record of fields) {
    const [oldMode = "", mode = "", oldBlob = "", blob = "", status = ""] = record.slice(1).split(" ");
    const oldPath = fields.next().value ?? "";
    const path = status.startsWith("R") ? (fields.next().value ?? "") : oldPath;
    pairs.push({
      path,
      ...(status !== "A" && { before: { path: oldPath, mode: oldMode, blob: oldBlob } }),
      ...(status !== "D" && { after: { path, mode, blob } }),
    });
  }
  return pairs;
}
