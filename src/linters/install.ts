import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { managerOf, readPackages } from "../projects/npm-packages.ts";
import type { Linter, LintJob } from "./linter.ts";
import { findPinnedVersion } from "./python/pins.ts";

const PIP_ADDS = /^pip install ([\w-]+)$/;
const NPM_ADDS = "npm install --save-dev ";

/** How to get a linter here: by the project's own package manager, and at the version that it asks for, if it does. */
export async function findInstallCommand(
  { install }: Linter,
  { folder }: LintJob,
  tree: Tree,
): Promise<string> {
  const [, pipName] = PIP_ADDS.exec(install) ?? [];
  const version = pipName && (await findPinnedVersion(pipName, tree));
  if (version) return `${install}==${version}`;
  if (!install.startsWith(NPM_ADDS)) return install;
  const names = install.slice(NPM_ADDS.length);
  const manager = managerOf(folder, await tree.paths());
  const declared = (await readPackages(tree))
    .filter(({ dir }) => isWithin(dir, folder))
    .flatMap(({ dependencies }) => dependencies);
  if (names.split(" ").every((name) => declared.includes(name))) return `${manager} install`;
  return manager === "npm" ? install : `${manager} add -D ${names}`;
}
