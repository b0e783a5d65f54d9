import path from "node:path";
import { isWithin } from "../../platform/folders.ts";
import { isJavaScript } from "../../projects/javascript.ts";
import { managerOf, type NpmPackage } from "../../projects/npm-packages.ts";
import type { Suite } from "./suite.ts";

const PLACEHOLDER = /^echo [^&;|]*no tests? specified[^&;|]*(&& exit \d)?$/i;

const RUNS_WORKSPACES =
  /\b(turbo|nx|lerna)\s|\s(--workspaces|-ws)\b|\bpnpm\b[^&|;]*\s(-r|--recursive)\b|\byarn workspaces\b/;

/** A suite for each package with a `test` script. */
export function packageSuites(packages: readonly NpmPackage[], paths: ReadonlySet<string>): Suite[] {
  return packages.flatMap((owner) => {
    const script = owner.scripts.test?.trim();
    if (!script || PLACEHOLDER.test(script)) return [];
    const manager = managerOf(owner.dir, paths);
    return {
      origin: "package",
      dir: owner.dir,
      script: `${manager} run test`,
      scripts: owner.scripts,
      env: owner.env,
      definedIn: path.posix.join(owner.dir, "package.json"),
      install: `${manager} install`,
      tests: isJavaScript,
      dependsOn: [...dependenciesOf(owner, packages), ...sharedFiles(owner, packages, paths)],
      runsWorkspaces: RUNS_WORKSPACES.test(script),
    };
  });
}

/** The folders of the repository's own packages that `owner` needs, directly or not. */
function dependenciesOf(owner: NpmPackage, packages: readonly NpmPackage[]): string[] {
  const needed = new Set([owner]);
  for (const { dependencies } of needed) {
    for (const other of packages) {
      if (other.name && dependencies.includes(other.name)) needed.add(other);
    }
  }
  return [...needed].map(({ dir }) => dir);
}

/** Lock files and shared settings: the files directly in the folder of a package that encloses `owner`. */
function sharedFiles(
  owner: NpmPackage,
  packages: readonly NpmPackage[],
  paths: ReadonlySet<string>,
): string[] {
  const around = packages.filter(({ dir }) => dir !== owner.dir && isWithin(dir, owner.dir));
  if (around.length === 0) return [];
  const dirs = new Set(around.map(({ dir }) => dir));
  return [...paths].filter((file) => dirs.has(path.posix.dirname(file)));
}
