import { posix as path } from "node:path";
import { foldersAbove } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";

/** The files with one of these names that lie beside or above `file`, the nearest first. */
export async function findFilesAbove(file: string, names: readonly string[], tree: Tree): Promise<string[]> {
  const paths = await tree.paths();
  return foldersAbove(file)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .filter((candidate) => paths.has(candidate));
}
