import { posix as path } from "node:path";
import type { Environment } from "../platform/process/environment.ts";
import type { NpmPackage } from "./npm-packages.ts";

/** A package of the repository that is loaded from a build's output, which git does not hold. */
export interface PackageBuild {
  name: string;
  dir: string;
  /** Its entry points that are not in the tree, from the repository's root. */
  entries: string[];
  /** Those, and the usual folders for output that are not in the tree. */
  outputs: string[];
  /** Only its own tests or a smoke command would load it: no package here depends on it. */
  isProduct: boolean;
  /** The `build` script, with its `pre` and `post` scripts: its own, or else that of a package around it. */
  by?: { dir: string; script: string; env: Environment };
}

const OUTPUT_FOLDERS = ["dist", "build", "lib", "out"];

/** Returns a look-up of what a package, or else the whole tree, may need built, each after what it needs itself. */
export function buildsIn(
  packages: readonly NpmPackage[],
  paths: ReadonlySet<string>,
): (owner?: NpmPackage) => PackageBuild[] {
  const named = new Map(packages.map((one) => [one.name, one]));
  const needsOf = (one: NpmPackage): NpmPackage[] =>
    one.dependencies.flatMap((name) => named.get(name) ?? []);
  const tracked = packages.length > 0 ? withFolders(paths) : paths;
  const builds = new Map(packages.map((one) => [one, buildOf(one, packages, tracked)]));

  return (owner) => {
    const [seen, ordered] = [new Set<NpmPackage>(), new Set<NpmPackage>()];
    const visit = (one: NpmPackage): void => {
      if (seen.has(one)) return;
      seen.add(one);
      needsOf(one).forEach(visit);
      ordered.add(one);
    };
    const own = packages.filter((one) => !owner || one === owner || encloses(owner, one));
    own.flatMap(needsOf).forEach(visit);
    const needed = new Set(ordered);
    own.forEach(visit);
    return [...ordered].flatMap((one) => {
      const build = builds.get(one);
      return build ? { ...build, isProduct: !needed.has(one) || build.entries.length === 0 } : [];
    });
  };
}

function buildOf(
  one: NpmPackage,
  packages: readonly NpmPackage[],
  tracked: ReadonlySet<string>,
): Omit<PackageBuild, "isProduct"> | undefined {
  const entries = one.entries
    .map((entry) => path.join(one.dir, entry.replace(/[^/]*\*.*/, ""), "."))
    .map((entry) => entry.replace(/\/$/, ""))
    .filter((entry) => !tracked.has(entry) && !tracked.has(`${entry}.js`));
  const around = packages.filter((outer) => encloses(outer, one)).sort((a, b) => b.dir.length - a.dir.length);
  const builder = [one, ...around].find(({ scripts }) => scripts.build);
  // Where nothing is known to build, only "dist" is sure to be output rather than borrowed code.
  const folders = (builder ? OUTPUT_FOLDERS : ["dist"]).map((folder) => path.join(one.dir, folder));
  const outputs = [...new Set([...entries, ...folders.filter((folder) => !tracked.has(folder))])];
  if (outputs.length === 0) return undefined;
  return { name: one.name ?? one.dir, dir: one.dir, entries, outputs, by: builder && scriptOf(builder) };
}

function scriptOf({ dir, scripts, env }: NpmPackage): PackageBuild["by"] {
  const stages = [scripts.prebuild, scripts.build, scripts.postbuild].filter(Boolean);
  const script = stages.map((stage) => `(\n${stage}\n)`).join(" && ");
  return { dir, script, env };
}

function encloses(outer: NpmPackage, inner: NpmPackage): boolean {
  return outer !== inner && (outer.dir === "." || inner.dir.startsWith(`${outer.dir}/`));
}

function withFolders(paths: ReadonlySet<string>): Set<string> {
  const all = new Set(paths);
  // A set's iterator also visits what is added on the way.
  for (const file of all) all.add(path.dirname(file));
  return all;
}
