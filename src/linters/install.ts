import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { managerOf, readPackages } from "../projects/npm-packages.ts";
import type { Linter, LintJob } from "./linter.ts";
import { findPinnedRelease } from "./pins.ts";

const NPM_ADDS = "npm install --save-dev ";

/** How to get a linter here: by the project's own package manager, and at the version that it asks for, if it does. */
export async function findInstallCommand(linter: Linter, job: LintJob, tree: Tree): Promise<string> {
  const { install } = linter;
  const { folder } = job;
  const pinned = await findPinnedRelease(linter, job, tree);
  if (pinned?.registry === "pypi") return `pip install ${pinned.name}==${pinned.version}`;
  if (pinned?.registry === "go") return `go install ${pinned.name}@v${pinned.version}`;
  if (!install.startsWith(NPM_ADDS)) return install;
  const names = install.slice(NPM_ADDS.length);
  const manager = managerOf(folder, await tree.paths());
  const declared = (await readPackages(tree))
    .filter(({ dir }) => isWithin(dir, folder))
    .flatMap(({ dependencies }) => dependencies);
  if (names.split(" ").every((name) => declared.includes(name))) return `${manager} install`;
  return manager === "npm" ? install : `${manager} add -D ${names}`;
}
