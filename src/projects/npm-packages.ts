import path from "node:path";
import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { Environment } from "../platform/process/environment.ts";
import type { Suite } from "../testing/suites/suite.ts";
import { isJavaScript } from "./javascript.ts";

/** A package.json, as far as tests are concerned. */
export interface NpmPackage {
  dir: string;
  name?: string;
  scripts: Record<string, string>;
  /** The names of all that it depends on. */
  dependencies: string[];
  /** The files that others load from it, from its folder. They may hold a `*`. */
  entries: string[];
  /** What a package manager tells its scripts. */
  env: Environment;
}

const MANAGER_BY_LOCK_FILE = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
const PLACEHOLDER = /^echo [^&;|]*no tests? specified[^&;|]*(&& exit \d)?$/i;

const RUNS_WORKSPACES =
  /\b(turbo|nx|lerna)\s|\s(--workspaces|-ws)\b|\bpnpm\b[^&|;]*\s(-r|--recursive)\b|\byarn workspaces\b/;
/** These do nothing but call each workspace's `test`. Calling those ourselves gives per-test results. */
const ONLY_DELEGATES = [
  /^npm (run )?test( --if-present)? (--workspaces|-ws)( --if-present)?$/,
  /^npm (--workspaces|-ws) (run )?test( --if-present)?$/,
  /^pnpm (run )?(-r|--recursive) (run )?test$/,
  /^yarn workspaces (run|foreach( -\S+)*( run)?) test$/,
];

export async function readPackages(tree: Tree): Promise<NpmPackage[]> {
  const manifests = [...(await tree.paths())].filter((file) => path.posix.basename(file) === "package.json");
  return [...(await tree.readAll(manifests))].flatMap(([file, text]) => parsePackage(file, text) ?? []);
}

/** Undefined for a malformed manifest, which is for the syntax gate to report. */
function parsePackage(file: string, text: string): NpmPackage | undefined {
  try {
    const manifest = JSON.parse(text);
    const settings = stringsIn(manifest.config).map(([key, value]) => [`npm_package_config_${key}`, value]);
    return {
      dir: path.posix.dirname(file),
      name: manifest.name,
      scripts: Object.fromEntries(stringsIn(manifest.scripts)),
      dependencies: DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifest[field] ?? {})),
      entries: leavesOf([manifest.exports, manifest.main, manifest.module]),
      env: {
        npm_package_name: manifest.name,
        npm_package_version: manifest.version,
        ...Object.fromEntries(settings),
      },
    };
  } catch {
    return undefined;
  }
}

function leavesOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(leavesOf) : [];
}

function stringsIn(record: object | undefined): [string, string][] {
  return Object.entries(record ?? {}).map(([key, value]) => [key, String(value)]);
}

/** A suite for each package with a `test` script. */
export function packageSuites(packages: readonly NpmPackage[], paths: ReadonlySet<string>): Suite[] {
  return packages.flatMap((owner) => {
    const script = owner.scripts.test?.trim();
    if (!script || PLACEHOLDER.test(script)) return [];
    const hasOwnHooks = "pretest" in owner.scripts || "posttest" in owner.scripts;
    if (!hasOwnHooks && ONLY_DELEGATES.some((pattern) => pattern.test(script))) return [];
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

export function managerOf(dir: string, paths: ReadonlySet<string>): string {
  const found = Object.entries(MANAGER_BY_LOCK_FILE).find(([file]) => paths.has(path.posix.join(dir, file)));
  return found?.[1] ?? (dir === "." ? "npm" : managerOf(path.posix.dirname(dir), paths));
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
