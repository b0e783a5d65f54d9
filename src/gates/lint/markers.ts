import { posix as path } from "node:path";
import picomatch from "picomatch";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { Job, Linter, Marker } from "../../tools/linters/linter.ts";

/** Where a linter runs for a file, and which marker says so. */
export type Home = Omit<Job, "files">;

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

export function covers(linter: Linter, file: string): boolean {
  return linter.covers.some((glob) => matches(glob, file));
}

/** The markers that a path has the name of, whatever the file holds. */
export function markersNamed({ usedWhen, settings = [] }: Linter, file: string): Marker[] {
  return [...(usedWhen === "always" ? [] : usedWhen), ...settings].filter((marker) => isNamed(marker, file));
}

function isNamed(marker: Marker, file: string): boolean {
  return matches(marker.file.includes("/") ? `**/${marker.file}` : marker.file, file);
}

/** What a file says to the linter; undefined if it is absent or says nothing. */
export function sectionOf({ section }: Marker, text: string | undefined): string | undefined {
  return text === undefined || !section ? text : section(text);
}

/** The folder that a marker governs: for "config/detekt.yml", the one that holds "config". */
export function governedFolder(marker: Marker, file: string): string {
  return foldersAbove(file)[marker.file.split("/").length - 1] ?? ".";
}

/** Returns a look-up of each file's home in a tree: undefined where the project does not use the linter. */
export async function homesIn(linter: Linter, tree: Tree): Promise<(file: string) => Home | undefined> {
  if (linter.usedWhen === "always") return () => ({ folder: "." });
  const paths = await tree.paths();
  const homes = new Map<string, Home>();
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
