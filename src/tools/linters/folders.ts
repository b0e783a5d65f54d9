export { foldersAbove } from "../../platform/folders.ts";

/** Whether `file` is `place` or lies under it. */
export function isWithin(place: string, file: string): boolean {
  return place === "." || file === place || file.startsWith(`${place}/`);
}
