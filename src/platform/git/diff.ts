import type { ChangedFile, FileVersion, Hunk, TreeId } from "../../core/change.ts";
import { readContents, type TextContent } from "./contents.ts";
import type { TreeEntry, TreeEntryPair } from "./entries.ts";
import { hunksOfTexts, readHunksByBlobs, rewriteOf } from "./hunks.ts";
import type { Repository } from "./repository.ts";

const KIND_BY_MODE: Record<string, FileVersion["kind"]> = { "120000": "symlink", "160000": "submodule" };

/** Reads both versions of each of `pairs`, which are among the differences between the two trees. */
export async function readChangedFiles(
  repository: Repository,
  trees: { base: TreeId; tree: TreeId },
  pairs: readonly TreeEntryPair[],
): Promise<ChangedFile[]> {
  if (pairs.length === 0) return [];
  const [contents, gitHunks] = await Promise.all([
    readContents(repository, pairs),
    readHunksByBlobs(repository, trees.base, trees.tree),
  ]);

  async function hunksOf(before?: FileVersion, after?: FileVersion): Promise<Hunk[]> {
    if (before?.kind !== "text" || after?.kind !== "text" || before.text === after.text) {
      return rewriteOf(before?.text ?? "", after?.text ?? "");
    }
    const form = contents.get(before.blob)?.form;
    const isComparable = form !== "other-lines" && form === contents.get(after.blob)?.form;
    const hunks = gitHunks.get(`${before.blob}..${after.blob}`);
    // The texts differ, so a patch with no hunk for them is one that git withheld.
    return isComparable && hunks?.length ? hunks : hunksOfTexts(before.text, after.text);
  }

  const files: ChangedFile[] = [];
  for (const pair of pairs) {
    const before = pair.before && versionOf(pair.before, contents);
    const after = pair.after && versionOf(pair.after, contents);
    files.push({
      path: pair.path,
      status: statusOf(pair),
      before,
      after,
      hunks: await hunksOf(before, after),
    });
  }
  return files;
}

function versionOf({ path, mode, blob }: TreeEntry, contents: ReadonlyMap<string, TextContent>): FileVersion {
  const kind = KIND_BY_MODE[mode] ?? (contents.has(blob) ? "text" : "binary");
  return { path, blob, kind, text: kind === "text" ? (contents.get(blob)?.text ?? "") : "" };
}

function statusOf({ before, after }: TreeEntryPair): ChangedFile["status"] {
  if (!before) return "added";
  if (!after) return "deleted";
  return before.path === after.path ? "modified" : "renamed";
}
