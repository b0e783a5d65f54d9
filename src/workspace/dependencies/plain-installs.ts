import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { entriesOf, isInside, type PathPair, realPathOf, relocate, tryRead } from "../../platform/files.ts";

/**
 * `pip install .` leaves a snapshot of the project in site-packages, which tests would import in place of the
 * change. These are the folders of the copy that must come before it on Python's path.
 */
export function sourcesOfPlainInstalls(sitePackages: string, project: PathPair): string[] {
  return entriesOf(sitePackages)
    .filter(({ name }) => name.endsWith(".dist-info"))
    .flatMap(({ name }) => plainlyInstalledFrom(path.join(sitePackages, name)) ?? [])
    .filter((folder) => isInside(project.original, folder))
    .map((folder) => relocate(folder, [project]))
    .map((folder) => (holdsModules(path.join(folder, "src")) ? path.join(folder, "src") : folder));
}

/** Installers record a package's folder in direct_url.json (PEP 610). */
function plainlyInstalledFrom(distInfo: string): string | undefined {
  return tryRead(() => {
    const origin = JSON.parse(fs.readFileSync(path.join(distInfo, "direct_url.json"), "utf8"));
    return origin.dir_info && !origin.dir_info.editable ? realPathOf(fileURLToPath(origin.url)) : undefined;
  });
}

/** A `src` folder may hold only an extension's C or Rust, or be a package itself. */
function holdsModules(folder: string): boolean {
  if (fs.existsSync(path.join(folder, "__init__.py"))) return false;
  const hasPython = (parent: string): boolean =>
    entriesOf(parent).some((entry) =>
      entry.isDirectory() ? hasPython(path.join(parent, entry.name)) : entry.name.endsWith(".py"),
    );
  return hasPython(folder);
}
