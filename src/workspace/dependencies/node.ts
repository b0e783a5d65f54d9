// The dependencies of npm, pnpm, Yarn and Bun projects.
import fs from "node:fs";
import { posix as path } from "node:path";
import { isDeepStrictEqual } from "node:util";
import picomatch from "picomatch";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { tryParseJson } from "../../core/json.ts";
import { groupBy } from "../../core/lists.ts";
import { parentsOf, textOf } from "../../platform/files.ts";
import { foldersAbove, isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { managerOf } from "../../projects/npm-packages.ts";
import { listUnder } from "../../projects/sections.ts";
import {
  type DependencySet,
  type Ecosystem,
  FOREIGN_MANIFEST,
  type InstallationMatch,
} from "./dependency-set.ts";

type Ranges = Record<string, string>;

interface Manifest {
  [field: string]: unknown;
  name?: string;
  packageManager?: string;
  workspaces?: string[] | { packages?: string[] };
  dependencies?: Ranges;
  devDependencies?: Ranges;
  scripts?: Record<string, string>;
}

interface Member {
  /** From the repository's root. */
  dir: string;
  manifest: Manifest;
}

interface NpmLock {
  packages?: Record<string, Manifest & { version?: string; integrity?: string; optional?: boolean }>;
}

const LOCK_FILES: Record<string, string[]> = {
  npm: ["npm-shrinkwrap.json", "package-lock.json"],
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
};
const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const OTHER_FIELDS = ["overrides", "resolutions", "pnpm"];
/** `prepare` is left out, since it builds the project and leaves its dependencies alone. */
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];
const SETTINGS = /^(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|\.pnpmfile\.cjs|(\.yarn\/)?patches\/.*)$/;

export const node: Ecosystem = {
  sampleFile: "index.js",
  async find(tree, checkout) {
    const paths = await tree.paths();
    const named = (name: string): string[] =>
      [...paths].filter((file) => path.basename(file) === name && !FOREIGN_MANIFEST.test(file));
    const texts = await tree.readAll([...named("package.json"), ...named("pnpm-workspace.yaml")]);
    // A malformed manifest is for the syntax gate to report.
    const members = named("package.json").map(
      (file): Member => ({ dir: path.dirname(file), manifest: Object(tryParseJson(texts.get(file) ?? "")) }),
    );
    const workspaces = new Map(members.map((member) => [member.dir, workspaceMatcher(member, texts)]));
    const rootOf = ({ dir }: Member): string =>
      foldersAbove(dir).find((outer) => workspaces.get(outer)?.(path.relative(outer, dir))) ?? dir;
    return Promise.all([...groupBy(members, rootOf)].map(([dir, own]) => readSet(dir, own, tree, checkout)));
  },
};

/** Tells the folders, from a package's own, that are its workspaces. */
function workspaceMatcher(
  { dir, manifest }: Member,
  texts: Map<string, string>,
): (folder: string) => boolean {
  const { workspaces = [] } = manifest;
  const globs = [
    ...(Array.isArray(workspaces) ? workspaces : (workspaces?.packages ?? [])),
    ...listUnder("packages", texts.get(path.join(dir, "pnpm-workspace.yaml")) ?? ""),
  ].map((glob) => String(glob).replace(/\/$/, ""));
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const isWorkspace = picomatch(
    globs.filter((glob) => glob && !glob.startsWith("!")),
    { ignore },
  );
  return (folder) => isWorkspace(folder);
}

async function readSet(dir: string, members: Member[], tree: Tree, checkout: string): Promise<DependencySet> {
  const paths = await tree.paths();
  const declared = String(members.find((member) => member.dir === dir)?.manifest.packageManager).split(
    "@",
  )[0];
  const manager = declared && Object.hasOwn(LOCK_FILES, declared) ? declared : managerOf(dir, paths);
  const lockFile = LOCK_FILES[manager]?.find((name) => paths.has(path.join(dir, name)));
  const lock = lockFile && ((await tree.read(path.join(dir, lockFile))) ?? "");
  const settings = await tree.readAll(
    [...paths].filter(
      (file) => isWithin(dir, file) && SETTINGS.test(dir === "." ? file : file.slice(dir.length + 1)),
    ),
  );
  const command = installCommand(manager, lock);
  return {
    dir,
    files: ["package.json", ...(lockFile ? [lockFile] : [])],
    declarations: [members.map(declarationsOf).filter(({ length }) => length > 0), [...settings]],
    // Releasing a package changes its version in npm's lock file, and nothing that is installed.
    lock:
      manager === "npm" ? lock?.replace(/("name": .*\n\s*)"version": .*(?!\n\s*"resolved")$/gm, "$1") : lock,
    toolchain: [process.versions.modules, process.arch],
    command,
    script: command,
    env: { npm_config_audit: "false", npm_config_fund: "false" },
    relock: `${manager} install`,
    compare: () => compare({ dir, members, manager, lock }, checkout),
    owns: ({ kind, file }) =>
      kind === "node-modules"
        ? members.some((member) => member.dir === path.dirname(file))
        : /^\.(pnp\.|yarn(\/|$))/.test(path.relative(dir, file)),
  };
}

function declarationsOf({ dir, manifest }: Member): unknown[] {
  const fields = [...DEPENDENCY_FIELDS, ...OTHER_FIELDS].map((field) => [field, manifest[field]] as const);
  const scripts = INSTALL_SCRIPTS.map((name) => [name, manifest.scripts?.[name]] as const);
  const given = [...fields, ...scripts].filter(([, value]) => Object.keys(value ?? {}).length > 0);
  return given.length > 0 ? [dir, ...given] : [];
}

/** With a lock file, the command that CI uses, which refuses to change it. */
function installCommand(manager: string, lock: string | undefined): string {
  if (lock === undefined) return `${manager} install`;
  if (manager === "npm") return "npm ci";
  return `${manager} install ${lock.includes("\n__metadata:") ? "--immutable" : "--frozen-lockfile"}`;
}

interface Declared {
  dir: string;
  members: readonly Member[];
  manager: string;
  lock: string | undefined;
}

function compare(declared: Declared, checkout: string): InstallationMatch {
  const { dir, members, manager, lock } = declared;
  const root = path.join(checkout, dir);
  const local = new Set(members.map(({ manifest }) => manifest.name));
  const needs = members.flatMap(({ dir: folder, manifest }) =>
    Object.entries({ ...manifest.dependencies, ...manifest.devDependencies })
      .filter(([name]) => !local.has(name))
      .map(([name, range]) => ({ range, version: installedVersion(name, path.join(checkout, folder)) })),
  );
  // Yarn's Plug'n'Play refuses by itself to load what the lock file lacks.
  if (fs.existsSync(path.join(root, ".pnp.cjs"))) return "plausible";
  if (needs.length > 0 && needs.every(({ version }) => version === undefined)) {
    return fs.existsSync(path.join(root, "node_modules")) ? "stale" : "absent";
  }
  const isMet = ({ range, version }: (typeof needs)[number]): boolean =>
    version !== undefined &&
    (!validRange(range) ||
      (satisfies(version, range, { includePrerelease: true }) && (!lock || lock.includes(version))));
  // An override may put any version in place of the one that a range asks for, so the lock file is asked first.
  const compareWithLock = manager === "npm" ? compareWithNpmLock : compareWithPnpmLock;
  const byLock = lock && manager.endsWith("npm") && compareWithLock(declared, lock, root);
  return byLock || (needs.every(isMet) ? "plausible" : "stale");
}

/** As Node finds it from a folder. */
function installedVersion(name: string, folder: string): string | undefined {
  const places = [folder, ...parentsOf(folder)].map((place) => path.join(place, "node_modules", name));
  const found = places.find((place) => fs.existsSync(place));
  return found && versionAt(found);
}

/** As npm writes it in a lock file. */
function versionAt(folder: string): string {
  const { version = "0.0.0" } = Object(tryParseJson(textOf(path.join(folder, "package.json")) ?? ""));
  return String(version).replace(/^v|\+.*/g, "");
}

/** Undefined where npm has left no record, or the lock file does not speak for the manifests. */
function compareWithNpmLock(
  { dir, members }: Declared,
  lock: string,
  root: string,
): InstallationMatch | undefined {
  const read = (text = ""): NpmLock["packages"] => (tryParseJson(text) as NpmLock | undefined)?.packages;
  const [locked, installed] = [read(lock), read(textOf(path.join(root, "node_modules/.package-lock.json")))];
  const isLocked = ({ dir: folder, manifest }: Member): boolean =>
    DEPENDENCY_FIELDS.every((field) =>
      isDeepStrictEqual(manifest[field] ?? {}, locked?.[path.relative(dir, folder)]?.[field] ?? {}),
    );
  if (!locked || !installed || !members.every(isLocked)) return undefined;
  const isSame = (place: string): boolean => {
    const [wanted, found] = [locked[place], installed[place]];
    if (!wanted || !found) return wanted?.optional === true;
    const isOtherArchive =
      wanted.integrity?.startsWith("sha512") && found.integrity && wanted.integrity !== found.integrity;
    // "npm install --package-lock-only" updates npm's record and no package, so the package itself is asked.
    return !isOtherArchive && (!wanted.version || wanted.version === versionAt(path.join(root, place)));
  };
  const places = Object.keys({ ...locked, ...installed }).filter((place) => place.includes("node_modules/"));
  return places.every(isSame) ? "exact" : "stale";
}

/** pnpm keeps the part of the lock file that it has installed. */
function compareWithPnpmLock(_: Declared, lock: string, root: string): InstallationMatch | undefined {
  const installed = textOf(path.join(root, "node_modules/.pnpm/lock.yaml"));
  if (!installed) return undefined;
  if (installed === lock) return "exact";
  const packagesIn = (text: string): string[] => text.match(/^ {2}\S+@\d\S*:$/gm) ?? [];
  const locked = new Set(packagesIn(lock));
  return packagesIn(installed).every((line) => locked.has(line)) ? undefined : "stale";
}
