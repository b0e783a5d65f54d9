import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** This module is in src/platform/ when run from source and in dist/ when bundled, so look upward. */
function findRoot(): string {
  let directory = path.dirname(fileURLToPath(import.meta.url));
  while (!fs.existsSync(path.join(directory, "schema.json")) && directory !== path.dirname(directory)) {
    directory = path.dirname(directory);
  }
  return directory;
}

const root = findRoot();

/** The absolute path of something that ships with Proofmark, such as `lenses`. */
export function shippedPath(...segments: string[]): string {
  return path.join(root, ...segments);
}

export const VERSION: string = JSON.parse(fs.readFileSync(shippedPath("package.json"), "utf8")).version;
