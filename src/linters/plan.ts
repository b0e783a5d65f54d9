import { posix as path } from "node:path";
import picomatch from "picomatch";
import type { ChangedFile } from "../core/change.ts";
import { groupBy } from "../core/lists.ts";
import { roleOf } from "../languages/roles.ts";
import { foldersAbove, isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { readPackages } from "../projects/npm-packages.ts";
import type { Linter, LinterMarker, LintJob } from "./linter.ts";
import { readScriptedOptions } from "./scripts.ts";

/** Far below any system's limit on a command line, which the environment counts towards too. */
const ARGUMENT_BYTES = 96_000;

/** What a change touches that concerns one linter, by its paths on either side. */
export interface TouchedLintFiles {
  sources: string[];
  settings: string[];
  /** Configuration files that include a touched file. */
  includers?: string[];
}

/** Others' code, and samples that may be faulty on purpose, are not linted even if no ignore file says so. */
export function isVendoredOrFixture(file: string): boolean {
  const role = roleOf(file);
  return role === "vendored" || role === "fixture";
}

export async function findTouchedFiles(
  files: readonly ChangedFile[],
  linter: Linter,
  head: Tree,
): Promise<TouchedLintFiles> {
  const touched: TouchedLintFiles = { sources: [], settings: [] };
  for (const file of files) {
    const versions = [file.before, file.after].filter((version) => version?.kind === "text");
    for (const name of new Set(versions.flatMap((version) => version?.path ?? []))) {
      const isSettings = changesSettings(file, name, linter);
      if (!isSettings && !coversFile(linter, name)) continue;
      if (!isVendoredOrFixture(name)) (isSettings ? touched.settings : touched.sources).push(name);
    }
  }
  const included = await findIncludedFiles(linter, files, head);
  const settings = included.flatMap(({ file: { path, before, after } }) =>
    linter.includes?.isCode?.(path, (after ?? before)?.text ?? "") ? [] : path,
  );
  return {
    sources: touched.sources,
    settings: [...new Set([...touched.settings, ...settings])],
    includers: [...new Set(included.map(({ config }) => config))],
  };
}

const IMPLIED_ENDING = /(\/index)?\.([cm]?[jt]s|json)$/;

/** The changed files that a linter's configuration includes, directly or not. */
async function findIncludedFiles(
  linter: Linter,
  changed: readonly ChangedFile[],
  tree: Tree,
): Promise<{ config: string; file: ChangedFile }[]> {
  const { includes, usedWhen } = linter;
  if (!includes || usedWhen === "always") return [];
  const paths = [...new Set([...(await tree.paths()), ...changed.map((file) => file.path)])];
  const markers = await tree.readAll(
    paths.filter((file) => usedWhen.some((marker) => isNamed(marker, file)) && !isVendoredOrFixture(file)),
  );
  const configs = [...markers].filter(([file, text]) =>
    markersNamed(linter, file).some((marker) => sectionOf(marker, text) !== undefined),
  );
  if (configs.length === 0) return [];

  const byStem = groupBy(paths, (file) => file.replace(IMPLIED_ENDING, ""));
  const packages = await readPackages(tree);
  const resolve = (name: string, from: string): string[] => {
    // Which file of a package a name stands for is not worked out, so it stands for them all.
    const owner = packages.find((one) => one.dir !== "." && one.name && isWithin(one.name, name));
    if (owner) return paths.filter((file) => isWithin(owner.dir, file) && IMPLIED_ENDING.test(file));
    if (!name.startsWith(".")) return [];
    return byStem.get(path.join(path.dirname(from), name).replace(IMPLIED_ENDING, "")) ?? [];
  };
  const found: { config: string; file: ChangedFile }[] = [];
  for (const [config] of configs) {
    const reached = new Set([config]);
    for (const file of reached) {
      const names = includes.namedIn((await tree.read(file)) ?? "");
      for (const next of names.flatMap((name) => resolve(name, file))) reached.add(next);
    }
    reached.delete(config);
    found.push(...changed.filter((file) => reached.has(file.path)).map((file) => ({ config, file })));
  }
  return found;
}

function changesSettings({ before, after }: ChangedFile, name: string, linter: Linter): boolean {
  const [was, is] = [before, after].map((version) => (version?.path === name ? version.text : undefined));
  return markersNamed(linter, name).some((marker) => sectionOf(marker, was) !== sectionOf(marker, is));
}

/** The runs of a linter that cover what was touched, in one tree. */
export async function planJobs(linter: Linter, touched: TouchedLintFiles, tree: Tree): Promise<LintJob[]> {
  const settings = [...touched.settings, ...(touched.includers ?? [])];
  const all = [...touched.sources, ...settings];
  if (all.length === 0) return [];
  if (linter.plan) return linter.plan(all, tree);
  const locationOf = await findLintLocations(linter, tree);
  const dependents = touched.sources.some(locationOf)
    ? await linter.findDependents?.(touched.sources, tree)
    : [];
  const sources = [...touched.sources, ...(dependents ?? [])];
  const candidates = await listFilesToCheck(linter, { sources, settings }, tree);

  const groups = new Map<string, { location: LintLocation; files: string[] }>();
  for (const file of await keepAccepted(linter, candidates.filter(locationOf), tree)) {
    const location = await findRunLocation(linter, file, locationOf(file), tree);
    if (!location) continue;
    const key = JSON.stringify(location);
    const group = groups.get(key) ?? { location, files: [] };
    group.files.push(`./${path.relative(`/${location.folder}`, `/${file}`)}`);
    groups.set(key, group);
  }
  const jobs: LintJob[] = [];
  for (const { location, files } of groups.values()) {
    const scripted = linter.scripted && (await readScriptedOptions(linter.scripted, location.folder, tree));
    const excluded = await linter.findExcluded?.(location.config ?? "", all, tree);
    const job = { ...location, ...scripted, ...(excluded?.length ? { excluded } : {}) };
    jobs.push(...batches(linter, files).map((batch) => ({ ...job, files: batch })));
  }
  return jobs;
}

async function findRunLocation(
  linter: Linter,
  file: string,
  location: LintLocation | undefined,
  tree: Tree,
): Promise<LintLocation | undefined> {
  if (linter.scope === "folder") return { ...location, folder: path.dirname(file) };
  if (!linter.findProject) return location;
  const config = await linter.findProject(file, tree);
  return config ? { folder: path.dirname(config), config } : undefined;
}

/** The touched sources, and every file that touched settings govern. */
async function listFilesToCheck(
  linter: Linter,
  { sources, settings }: TouchedLintFiles,
  tree: Tree,
): Promise<string[]> {
  const paths = await tree.paths();
  const governed: ((file: string) => boolean)[] = [];
  for (const file of settings) {
    for (const marker of markersNamed(linter, file)) {
      const folder = governedFolder(marker, file);
      const apart = marker.isOfOneProject ? await findProjectsBelow(folder, linter, tree) : [];
      governed.push((one) => isWithin(folder, one) && !apart.some((other) => isWithin(other, one)));
    }
  }
  const siblings = new Set(linter.scope === "folder" ? sources.map((file) => path.dirname(file)) : []);
  const isReached = (file: string): boolean =>
    siblings.has(path.dirname(file)) || governed.some((governs) => governs(file));
  // A deleted file has nothing to check, but can break the project that it was in.
  const present = sources.filter((file) => linter.scope === "project" || paths.has(file));
  const reached = governed.length + siblings.size > 0 ? [...paths].filter(isReached) : [];
  return [...new Set([...present, ...reached])]
    .filter((file) => coversFile(linter, file) && !isVendoredOrFixture(file))
    .sort();
}

/** The folders of the projects that lie inside `folder` and are built apart from it, such as a fuzzer's. */
async function findProjectsBelow(folder: string, linter: Linter, tree: Tree): Promise<string[]> {
  const manifests = [...(await tree.paths())].filter(
    (file) =>
      isWithin(folder, file) &&
      path.dirname(file) !== folder &&
      markersNamed(linter, file).some((marker) => marker.isOfOneProject),
  );
  const roots = await Promise.all(manifests.map((file) => linter.findProject?.(file, tree) ?? file));
  return manifests.filter((file, at) => roots[at] === file).map((file) => path.dirname(file));
}

async function keepAccepted({ accepts }: Linter, files: string[], tree: Tree): Promise<string[]> {
  if (!accepts) return files;
  const texts = await tree.readAll(files);
  return files.filter((file) => !texts.has(file) || accepts(file, texts.get(file) ?? ""));
}

function batches({ scope, checkedFiles }: Linter, files: string[]): string[][] {
  // A project's run is given no files, but those that the tool says it took are held against them.
  if (scope === "project") return [checkedFiles ? files : []];
  if (scope === "folder") return [files];
  if (scope === "file") return files.map((file) => [file]);
  const all: string[][] = [];
  let room = 0;
  for (const file of files) {
    const size = Buffer.byteLength(file) + 1;
    if (size > room) {
      all.push([]);
      room = ARGUMENT_BYTES;
    }
    all.at(-1)?.push(file);
    room -= size;
  }
  return all;
}

/** Where a linter runs for a file, and which marker says so. */
type LintLocation = Omit<LintJob, "files">;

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
function markersNamed({ usedWhen, settings = [] }: Linter, file: string): LinterMarker[] {
  return [...(usedWhen === "always" ? [] : usedWhen), ...settings].filter((marker) => isNamed(marker, file));
}

function isNamed(marker: LinterMarker, file: string): boolean {
  return matches(marker.file.includes("/") ? `**/${marker.file}` : marker.file, file);
}

/** What a file says to the linter; undefined if it is absent or says nothing. */
function sectionOf({ section }: LinterMarker, text: string | undefined): string | undefined {
  return text === undefined || !section ? text : section(text);
}

/** The folder that a marker governs: for "config/detekt.yml", the one that holds "config". */
function governedFolder(marker: LinterMarker, file: string): string {
  return foldersAbove(file)[marker.file.split("/").length - 1] ?? ".";
}

/** Returns a look-up of where the linter runs for each file of a tree. It gives undefined where the project does not use the linter. */
export async function findLintLocations(
  linter: Linter,
  tree: Tree,
): Promise<(file: string) => LintLocation | undefined> {
  if (linter.usedWhen === "always") return () => ({ folder: "." });
  const paths = await tree.paths();
  const locations = new Map<string, LintLocation>();
  let taken: string[] = [];
  for (const marker of linter.usedWhen) {
    const texts = await tree.readAll([...paths].filter((file) => isNamed(marker, file)));
    for (const [config, text] of texts) {
      const governed = governedFolder(marker, config);
      if (locations.has(governed) || sectionOf(marker, text) === undefined) continue;
      if (taken.some((folder) => isWithin(folder, governed))) continue;
      const beside = marker.runsBeside?.flatMap((name) =>
        foldersAbove(config).filter((folder) => paths.has(path.join(folder, name))),
      );
      locations.set(governed, { folder: beside?.[0] ?? governed, config });
    }
    if (marker.supersedesLater) taken = [...locations.keys()];
  }
  return (file) =>
    foldersAbove(file)
      .map((folder) => locations.get(folder))
      .find(Boolean) ?? (linter.everywhere ? { folder: "." } : undefined);
}
