import fs from "node:fs";
import path from "node:path";
import { isInside, type PathPair, realPathOf, relocate } from "../platform/files.ts";
import { shippedPath } from "../platform/package.ts";
import { type Environment, scrubbedEnvironment } from "../platform/process/environment.ts";

const UNATTENDED: Environment = {
  // Runners neither watch nor prompt, and print plain text.
  CI: "true",
  NO_COLOR: "1",
  FORCE_COLOR: undefined,
  CLICOLOR_FORCE: undefined,
  GIT_TERMINAL_PROMPT: "0",
  // Python trusts bytecode by a file's size and second, which two versions of a file can share.
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONPYCACHEPREFIX: undefined,
  // These would take the copy for a moved project, and install it again.
  UV_NO_SYNC: "1",
  pnpm_config_verify_deps_before_run: "false",
  npm_config_update_notifier: "false",
};

/** These say where the user is, and may lie in the repository only by chance. */
const NOT_OF_THE_PROJECT = /^(HOME|TMPDIR|XDG_.*)$/;

/** Tools make these folders, so they move to the copy before they exist there. */
const OUTPUT_FOLDERS = ["CARGO_TARGET_DIR", "COVERAGE_FILE", "MYPY_CACHE_DIR", "RUFF_CACHE_DIR"];

export interface VariableSources {
  project: PathPair;
  /** The virtual environments that were copied into the workspace. */
  environments: readonly PathPair[];
  secretNames: readonly string[];
}

/** The environment of a command that runs in the copy's folder `cwd`. */
export function variablesFor(
  cwd: string,
  { project, environments, secretNames }: VariableSources,
): Environment {
  const variables: Environment = {};
  for (const [name, value = ""] of Object.entries(scrubbedEnvironment(secretNames))) {
    const entries = value.split(path.delimiter);
    const moved = entries.map((entry) => relocateEntry(name, entry, [...environments, project]));
    variables[name] = moved.join(path.delimiter);
  }
  const folders = foldersUpFrom(cwd, path.dirname(project.copy));
  const environment = nearestEnvironment(folders, environments, variables.VIRTUAL_ENV);
  const programs = folders.map((folder) => path.join(folder, "node_modules/.bin"));
  if (environment) programs.push(path.join(environment, "bin"));
  const PATH = joinPaths(...programs.filter((folder) => fs.existsSync(folder)), variables.PATH);
  return {
    ...variables,
    ...UNATTENDED,
    ...keepingOutput(variables),
    PATH,
    PWD: cwd,
    VIRTUAL_ENV: environment,
  };
}

/** Inside Codex's sandbox, a Node program that is started by another loses all that it prints. */
function keepingOutput({ CODEX_SANDBOX_NETWORK_DISABLED, NODE_OPTIONS }: Environment): Environment {
  if (process.platform !== "linux" || !CODEX_SANDBOX_NETWORK_DISABLED) return {};
  const preload = `--require ${JSON.stringify(shippedPath("dist/harness/socket-output.cjs"))}`;
  return { NODE_OPTIONS: [preload, NODE_OPTIONS].filter(Boolean).join(" ") };
}

export function joinPaths(...entries: (string | undefined)[]): string {
  return entries.filter(Boolean).join(path.delimiter);
}

/** A path into the original moves to the copy, unless the copy lacks it, as it lacks an ignored folder of tools. */
function relocateEntry(name: string, entry: string, pairs: readonly PathPair[]): string {
  if (!path.isAbsolute(entry) || NOT_OF_THE_PROJECT.test(name)) return entry;
  for (const spelling of [entry, realPathOf(entry) ?? entry]) {
    const moved = relocate(spelling, pairs);
    if (moved !== spelling && (OUTPUT_FOLDERS.includes(name) || fs.existsSync(moved))) return moved;
  }
  return entry;
}

function foldersUpFrom(folder: string, top: string): string[] {
  return isInside(top, folder) ? [folder, ...foldersUpFrom(path.dirname(folder), top)] : [];
}

/** Of several environments side by side, the active one wins, and then the one with the usual name. */
function nearestEnvironment(
  folders: readonly string[],
  environments: readonly PathPair[],
  active: string | undefined,
): string | undefined {
  for (const folder of folders) {
    const here = environments.map(({ copy }) => copy).filter((copy) => path.dirname(copy) === folder);
    const preferred = [active, path.join(folder, ".venv"), path.join(folder, "venv"), here[0]];
    const found = preferred.find((candidate) => candidate !== undefined && here.includes(candidate));
    if (found) return found;
  }
  return active;
}
