import { posix as path } from "node:path";
import type { Linter, LintJob } from "../../linters/linter.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { PackageBuild } from "../../projects/built-packages.ts";
import { buildsIn } from "../../projects/built-packages.ts";
import { readPackages } from "../../projects/npm-packages.ts";
import type { LocatedDiagnostic } from "./locate.ts";

/** The repository's packages whose built declarations a job may read. */
export async function findBuildsFor(
  { readsBuiltTypes }: Linter,
  { folder }: LintJob,
  tree: Tree,
): Promise<PackageBuild[]> {
  if (!readsBuiltTypes) return [];
  const packages = await readPackages(tree);
  const [owner] = foldersAbove(path.join(folder, "package.json")).flatMap((above) =>
    packages.filter(({ dir }) => dir === above),
  );
  const builds = owner ? buildsIn(packages, await tree.paths())(owner) : [];
  return builds.filter(({ isProduct }) => !isProduct);
}

export function unresolvedIn(diagnostics: readonly LocatedDiagnostic[]): string {
  return diagnostics.flatMap(({ kind, message }) => (kind === "unresolved" ? message : [])).join("\n");
}
