import { posix as path } from "node:path";

/** The folders that hold a file, from its own up to the root, ".". */
export function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === "." ? [folder] : [folder, ...foldersAbove(folder)];
}

/** Whether `file` is `place` or lies under it. */
export function isWithin(place: string, file: string): boolean {
  return place === "." || file === place || file.startsWith(`${place}/`);
}
