import type { TreeId } from "../../core/change.ts";
import { splitNul } from "./command.ts";
import type { Repository } from "./repository.ts";

/** A path in a tree, not yet read. */
export interface TreeEntry {
  path: string;
  mode: string;
  blob: string;
}

export const SUBMODULE_MODE = "160000";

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

const LISTINGS = new WeakMap<Repository, Map<TreeId, Promise<readonly TreeEntry[]>>>();
const MOST_LISTINGS_KEPT = 8;

/** Every file, link and submodule of a tree. Many parts of a run ask, so the latest answers are kept. */
export function listTree(repository: Repository, tree: TreeId): Promise<readonly TreeEntry[]> {
  const known = LISTINGS.get(repository) ?? new Map<TreeId, Promise<readonly TreeEntry[]>>();
  LISTINGS.set(repository, known);
  const listing =
    known.get(tree) ??
    repository.git(["ls-tree", "-r", "-z", tree]).then((output) => splitNul(output).map(readEntry));
  listing.catch(() => known.delete(tree));
  known.delete(tree);
  known.set(tree, listing);
  for (const old of [...known.keys()].slice(0, -MOST_LISTINGS_KEPT)) known.delete(old);
  return listing;
}

/** A record is "MODE TYPE ID", a tab and the path. */
function readEntry(record: string): TreeEntry {
  const tab = record.indexOf("\t");
  const [mode = "", , blob = ""] = record.slice(0, tab).split(" ");
  return { path: record.slice(tab + 1), mode, blob };
}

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
