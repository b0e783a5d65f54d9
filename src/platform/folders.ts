import { posix as path } from "node:path";

/** The folders that hold a file, from its own up to the root, ".". */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}
