import { posix as path } from "node:path";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { Job, Linter } from "../../tools/linters/linter.ts";
import { buildsIn } from "../../tools/suites/built-packages.ts";
import { readPackages } from "../../tools/suites/packages.ts";
import type { Build } from "../../tools/suites/suite.ts";
import type { Located } from "./locate.ts";

/** These read the types of the packages that a file imports. */
const READ_TYPES = ["tsc", "eslint"];

/** The repository's packages whose built declarations a job may read. */
export async function buildsFor({ name }: Linter, { folder }: Job, tree: Tree): Promise<Build[]> {
  if (!READ_TYPES.includes(name)) return [];
  const packages = await readPackages(tree);
  const [owner] = foldersAbove(path.join(folder, "package.json")).flatMap((above) =>
    packages.filter(({ dir }) => dir === above),
  );
  const builds = owner ? buildsIn(packages, await tree.paths())(owner) : [];
  return builds.filter(({ isProduct }) => !isProduct);
}

export function unresolvedIn(diagnostics: readonly Located[]): string {
  return diagnostics.flatMap(({ kind, message }) => (kind === "unresolved" ? message : [])).join("\n");
}
