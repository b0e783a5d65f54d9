import path from "node:path";
import type { Tree } from "../platform/git/tree.ts";
import type { Environment } from "../platform/process/environment.ts";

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

export function managerOf(dir: string, paths: ReadonlySet<string>): string {
  const found = Object.entries(MANAGER_BY_LOCK_FILE).find(([file]) => paths.has(path.posix.join(dir, file)));
  return found?.[1] ?? (dir === "." ? "npm" : managerOf(path.posix.dirname(dir), paths));
}
