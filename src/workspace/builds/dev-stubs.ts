import fs from "node:fs";
import path from "node:path";
import { entriesOf, isInside, realPathOf, statOf } from "../../platform/files.ts";

const SCRIPT = /\.[cm]?js$/;
const LARGEST_STUB = 4096;

/**
 * Whether a build's folder only leads to the sources of the project at `root`, as `preconstruct dev` leaves it.
 * Unlike a real build, that never goes stale.
 */
export function holdsDevStubs(folder: string, root: string): boolean {
  return entriesOf(folder)
    .filter(({ name }) => SCRIPT.test(name))
    .some((entry) => {
      const file = path.join(folder, entry.name);
      return entry.isSymbolicLink() ? leadsToSource(file, root) : entry.isFile() && loadsSource(file);
    });
}

function leadsToSource(link: string, root: string): boolean {
  const target = realPathOf(link);
  if (!target || !isInside(root, target) || isInside(path.dirname(link), target)) return false;
  return !path.relative(root, target).split(path.sep).includes("node_modules");
}

function loadsSource(file: string): boolean {
  const isSmall = (statOf(file)?.size ?? 0) <= LARGEST_STUB;
  return isSmall && /@preconstruct[/+]hook/.test(fs.readFileSync(file, "utf8"));
}
