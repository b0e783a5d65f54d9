import { posix as path } from "node:path";
import type { Package } from "./packages.ts";
import type { Build } from "./suite.ts";

/** Returns a look-up of what a package may need built, each after what it needs itself. */
export function buildsIn(
  packages: readonly Package[],
  paths: ReadonlySet<string>,
): (owner: Package) => Build[] {
  const named = new Map(packages.map((one) => [one.name, one]));
  const needsOf = (one: Package): Package[] => one.dependencies.flatMap((name) => named.get(name) ?? []);
  const needed = new Set(packages.flatMap(needsOf));
  const tracked = needed.size > 0 ? withFolders(paths) : paths;
  const builds = new Map([...needed].map((one) => [one, buildOf(one, packages, tracked)]));

  return (owner) => {
    const [seen, ordered] = [new Set<Package>(), new Set<Package>()];
    const visit = (one: Package): void => {
      if (seen.has(one)) return;
      seen.add(one);
      needsOf(one).forEach(visit);
      ordered.add(one);
    };
    packages
      .filter((one) => one === owner || encloses(owner, one))
      .flatMap(needsOf)
      .forEach(visit);
    return [...ordered].flatMap((one) => builds.get(one) ?? []);
  };
}

function buildOf(
  one: Package,
  packages: readonly Package[],
  tracked: ReadonlySet<string>,
): Build | undefined {
  const entries = one.entries
    .map((entry) => path.join(one.dir, entry.replace(/[^/]*\*.*/, ""), "."))
    .map((entry) => entry.replace(/\/$/, ""))
    .filter((entry) => !tracked.has(entry) && !tracked.has(`${entry}.js`));
  const around = packages.filter((outer) => encloses(outer, one)).sort((a, b) => b.dir.length - a.dir.length);
  const builder = [one, ...around].find(({ scripts }) => scripts.build);
  if (!one.name || entries.length === 0 || !builder) return undefined;
  const { dir, scripts, env } = builder;
  const stages = [scripts.prebuild, scripts.build, scripts.postbuild].filter(Boolean);
  const script = stages.map((stage) => `(\n${stage}\n)`).join(" && ");
  return { name: one.name, dir: one.dir, entries, by: { dir, script, env } };
}

function encloses(outer: Package, inner: Package): boolean {
  return outer !== inner && (outer.dir === "." || inner.dir.startsWith(`${outer.dir}/`));
}

function withFolders(paths: ReadonlySet<string>): Set<string> {
  const all = new Set(paths);
  // A set's iterator also visits what is added on the way.
  for (const file of all) all.add(path.dirname(file));
  return all;
}
