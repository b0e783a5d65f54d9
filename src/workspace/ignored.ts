import path from "node:path";
import { entriesOf, isInside, parentsOf, statOf } from "../platform/files.ts";
import { holdsDevStubs } from "./builds/dev-stubs.ts";
import { isVirtualEnvironment } from "./dependencies/virtual-environment.ts";

/** Dependencies even in a project that does not ignore them. */
export const ALWAYS_DEPENDENCIES = ["node_modules", ".venv"];

/** What else package managers and version managers put in a project. */
const COPIED_DEPENDENCIES = [
  /(^|\/)(vendor|vendor\/bundle|\.bundle|bower_components)$/,
  /(^|\/)(\.pnp\.[\w.]+|\.yarn|\.yarn\/[^/]+|\.yalc)$/,
  /\.egg-info$/,
  // Without it, Cargo would ask the registry at every run, and might choose other versions than the user has.
  /(^|\/)Cargo\.lock$/,
  // Installing a project that takes its version from git writes this module, which the package then imports.
  /(^|\/)_{0,2}version_{0,2}\.pyi?$/,
  /(^|\/)\.(python|ruby|node)-version$/,
];

/** What editors, tools and the system leave about, and no test needs. */
const TOOL_OUTPUT = [
  /^(__pycache__|\.DS_Store|\.idea|\.vscode|\.tox|\.nox|\.hypothesis|\.nyc_output|\.turbo|\.gradle)$/,
  /^(\.claude|\.codex|\.cursor|\.gemini|\.husky|\.opencode|\.proofmark)$/,
  /^(\.?coverage.*|htmlcov|\..*cache)$/,
  /\.(pyc|log|swp|tsbuildinfo)$/,
];

const MOST_BYTES = 200 * 1024 * 1024;
/** What even an empty file costs, which allows 20,000 of them. */
const LEAST_BYTES = 10 * 1024;

/** Ignored files, and folders (ending in `/`), that the user's checkout has and a copy lacks. */
export interface IgnoredCandidates {
  entries: string[];
  tooLarge: string[];
}

export interface UntrackedEntry {
  kind: "node-modules" | "virtual-environment" | "copied";
  /** Relative to the repository or submodule. */
  file: string;
  /** The checkout that holds it, if that is not the user's. */
  checkout?: string;
}

/** The installed dependencies among git's list of the ignored paths under `root`. */
export function dependenciesAmong(ignored: readonly string[], root: string): UntrackedEntry[] {
  const found: UntrackedEntry[] = [];
  for (const entry of ignored) {
    if (found.some(({ file }) => isInside(file, entry))) continue;
    const dependency = dependencyAt(withoutSlash(entry), root);
    if (dependency) found.push(dependency);
  }
  return found;
}

function dependencyAt(file: string, root: string): UntrackedEntry | undefined {
  // Git lists a folder's entries in its place when it holds a tracked file.
  const outermostFirst = [file, ...parentsOf(file)].reverse();
  const modules = outermostFirst.find((folder) => path.basename(folder) === "node_modules");
  if (modules) return { kind: "node-modules", file: modules };
  const environment = outermostFirst.find((folder) => isVirtualEnvironment(path.join(root, folder)));
  if (environment) return { kind: "virtual-environment", file: environment };
  const isCopied = [file, path.dirname(file)].some((candidate) =>
    COPIED_DEPENDENCIES.some((pattern) => pattern.test(candidate)),
  );
  const isStubbed = (): boolean =>
    statOf(path.join(root, file, "../package.json")) !== undefined &&
    holdsDevStubs(path.join(root, file), root);
  return isCopied || isStubbed() ? { kind: "copied", file } : undefined;
}

/** The paths, in or under `ignored`, that `globs` name. Naming a folder names all that it holds. */
export async function includedAmong(
  ignored: readonly string[],
  root: string,
  globs: readonly string[],
): Promise<string[]> {
  if (globs.length === 0) return [];
  const { default: picomatch } = await import("picomatch");
  const patterns = globs.map((glob) => withoutSlash(glob).replace(/^\.?\//, ""));
  const matches = picomatch(patterns, { dot: true });
  const bases = patterns.map((pattern) => picomatch.scan(pattern).base);
  const mayHoldMatch = (folder: string): boolean =>
    bases.some((base) => base === "" || isInside(base, folder) || isInside(folder, base));
  const search = (entry: string): string[] => {
    const file = withoutSlash(entry);
    if ([file, ...parentsOf(file)].some((candidate) => matches(candidate))) return [file];
    if (file === entry || !mayHoldMatch(file)) return [];
    return entriesOf(path.join(root, file)).flatMap((child) =>
      search(`${entry}${child.name}${child.isDirectory() ? "/" : ""}`),
    );
  };
  return [...new Set(ignored.flatMap(search))];
}

/** The entries that tests might need. The smallest are taken, for as long as all of them are quick to copy. */
export function candidatesAmong(ignored: readonly string[], root: string): IgnoredCandidates {
  const measured = ignored
    // Git also lists a folder that holds only ignored files, beside those files.
    .filter((entry, at) => !(entry.endsWith("/") && ignored[at + 1]?.startsWith(entry)))
    .filter((entry) => !entry.split("/").some((name) => TOOL_OUTPUT.some((pattern) => pattern.test(name))))
    .map((entry) => ({ entry, bytes: costOf(path.join(root, entry), MOST_BYTES) }))
    .sort((a, b) => a.bytes - b.bytes);
  let total = 0;
  const taken = measured.filter(({ bytes }) => {
    total += bytes;
    return total <= MOST_BYTES;
  });
  const names = measured.map(({ entry }) => entry);
  return { entries: names.slice(0, taken.length).sort(), tooLarge: names.slice(taken.length) };
}

/** The bytes that copying would cost. It stops counting past `limit`, so a huge folder takes no longer than a large one. */
function costOf(file: string, limit: number): number {
  const stat = statOf(withoutSlash(file));
  let bytes = Math.max(stat?.size ?? 0, LEAST_BYTES);
  for (const { name } of stat?.isDirectory() ? entriesOf(file) : []) {
    if (bytes > limit) break;
    bytes += costOf(path.join(file, name), limit - bytes);
  }
  return bytes;
}

function withoutSlash(entry: string): string {
  return entry.replace(/\/$/, "");
}
