import { posix as path } from "node:path";
import picomatch from "picomatch";
import { foldersAbove } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { Linter, LinterMarker, LintJob } from "./linter.ts";

/** Where a linter runs for a file, and which marker says so. */
export type LintLocation = Omit<LintJob, "files">;

const matchers = new Map<string, (file: string) => boolean>();

/** A glob with no slash matches a name in any folder. */
function matches(glob: string, file: string): boolean {
  let matcher = matchers.get(glob);
  if (!matcher) {
    matcher = picomatch(glob, { dot: true });
    matchers.set(glob, matcher);
  }
  return matcher(glob.includes("/") ? file : path.basename(file));
}

export function coversFile(linter: Linter, file: string): boolean {
  return linter.covers.some((glob) => matches(glob, file));
}

/** The markers that a path has the name of, whatever the file holds. */
export function markersNamed({ usedWhen, settings = [] }: Linter, file: string): LinterMarker[] {
  return [...(usedWhen === "always" ? [] : usedWhen), ...settings].filter((marker) => isNamed(marker, file));
}

function isNamed(marker: LinterMarker, file: string): boolean {
  return matches(marker.file.includes("/") ? `**/${marker.file}` : marker.file, file);
}

/** What a file says to the linter; undefined if it is absent or says nothing. */
export function sectionOf({ section }: LinterMarker, text: string | undefined): string | undefined {
  return text === undefined || !section ? text : section(text);
}

/** The folder that a marker governs: for "config/detekt.yml", the one that holds "config". */
export function governedFolder(marker: LinterMarker, file: string): string {
  return foldersAbove(file)[marker.file.split("/").length - 1] ?? ".";
}

/** Returns a look-up of each file's home in a tree: undefined where the project does not use the linter. */
export async function findLintLocations(
  linter: Linter,
  tree: Tree,
): Promise<(file: string) => LintLocation | undefined> {
  if (linter.usedWhen === "always") return () => ({ folder: "." });
  const paths = await tree.paths();
  const homes = new Map<string, LintLocation>();
  for (const marker of linter.usedWhen) {
    const texts = await tree.readAll([...paths].filter((file) => isNamed(marker, file)));
    for (const [config, text] of texts) {
      const governed = governedFolder(marker, config);
      if (homes.has(governed) || sectionOf(marker, text) === undefined) continue;
      const beside = marker.runsBeside?.flatMap((name) =>
        foldersAbove(config).filter((folder) => paths.has(path.join(folder, name))),
      );
      homes.set(governed, { folder: beside?.[0] ?? governed, config });
    }
  }
  return (file) =>
    foldersAbove(file)
      .map((folder) => homes.get(folder))
      .find(Boolean) ?? (linter.everywhere ? { folder: "." } : undefined);
}
