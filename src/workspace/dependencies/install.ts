// Installs a set of dependencies in a checkout of its own, which then stands where the user's checkout would.
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { TreeId } from "../../core/change.ts";
import { anyOf } from "../../core/patterns.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { describeEnd, type RunResult } from "../../platform/process/run.ts";
import { openPool } from "../cache.ts";
import { dependenciesAmong, type UntrackedEntry } from "../ignored.ts";
import { PooledWorkspace } from "../pooled-workspace.ts";
import { Slot } from "../slots.ts";
import { type DependencyEnvironment, InstallError, type WorkspaceSettings } from "../workspace.ts";
import type { DependencySet } from "./dependency-set.ts";

type Installable = Pick<DependencySet, "dir" | "files" | "command" | "script" | "env" | "relock" | "owns">;

interface InstallRequest {
  id: string;
  /** A tree that declares the set. Install scripts and local packages need its files. */
  tree: TreeId;
}

const TIMEOUT_MS = 15 * 60_000;
const OUTPUT_LINES = 30;

/** Git often ignores these, and they hold the registry, its token and whether install scripts run. */
const LOCAL_SETTINGS = [
  ".npmrc",
  ".yarnrc",
  ".yarnrc.yml",
  "bunfig.toml",
  "uv.toml",
  "poetry.toml",
  "auth.json",
];

const VARIABLES = {
  // With no network, the usual retries would take minutes to say so.
  npm_config_fetch_retries: "1",
  npm_config_fetch_retry_mintimeout: "1000",
  npm_config_fetch_retry_maxtimeout: "2000",
  pnpm_config_fetch_retries: "1",
  pnpm_config_fetch_retry_mintimeout: "1000",
  PIP_RETRIES: "1",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  // Tests import few of a package's modules, and the workspaces keep the bytecode of those.
  PIP_COMPILE: "0",
  UV_NO_SYNC: undefined,
  // These would send the install into the user's own environment.
  VIRTUAL_ENV: undefined,
  CONDA_PREFIX: undefined,
  UV_PROJECT_ENVIRONMENT: undefined,
  UV_PYTHON: undefined,
  UV_SYSTEM_PYTHON: undefined,
  PIP_TARGET: undefined,
  PIP_PREFIX: undefined,
};

const NO_DEPENDENCIES: DependencyEnvironment = {
  id: "none",
  gaps: [],
  replaces: () => true,
  install: async () => [],
};

/** In this order, since pip also says that it found no such package when it could not ask. */
const CAUSES = {
  offline: anyOf(
    /\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENETUNREACH|ENOTCACHED|NO_OFFLINE_\w+)\b/,
    /NewConnectionError|ProxyError|Connection refused|name resolution|dns error|Network is unreachable/i,
    /Could not (reach|resolve) host|All attempts to connect|network connectivity is disabled/i,
  ),
  "stale-lock": anyOf(
    /can only install packages when your package\.json and package-lock|ERR_PNPM_(OUTDATED_LOCKFILE|LOCKFILE_CONFIG)/,
    /lockfile (needs to be updated|would have been modified|had changes)|`uv\.lock` needs to be updated/,
    /changed significantly since poetry\.lock|(frozen|deployment) mode|(not present in|is in) the lock file/,
  ),
  "no-such-package": anyOf(
    /\b(E404|ETARGET|ERR_PNPM_(FETCH_404|NO_MATCHING_VERSION)|YN0082)\b|Couldn't find (package|any versions)/,
    /\b404 \(?Not Found|: Not found\b|GET \S+ - 404/,
    /No matching distribution found|not found in the (package registry|provided package)|there is no version of/,
    /doesn't match any versions|Could not find gem|could not be found in any version/,
  ),
};

/** Gates that run side by side wait for one install. */
const underWay = new Map<string, Promise<UntrackedEntry[]>>();

/** The installs that failed in each run, which opens its own `Repository`. No later gate of that run tries them again. */
const failures = new WeakMap<Repository, (InstallRequest & { error: InstallError })[]>();

/** The folders of an installation of the set. It is made once, and kept for later runs. Throws an InstallError. */
export async function install(
  set: Installable,
  request: InstallRequest,
  repository: Repository,
  settings: WorkspaceSettings,
): Promise<UntrackedEntry[]> {
  const pool = openPool(repository.root, "installs");
  const done = Slot.allIn(pool).find((slot) => slot.recall()?.installed?.id === request.id);
  // Changing hands marks it as recently used.
  if (done?.take()) done.release();
  const entries = done?.recall()?.installed?.entries;
  if (entries) return entries;

  const failed = failures.get(repository) ?? [];
  failures.set(repository, failed);
  // A failure of no known cause may come from the tree's own code, such as its build script.
  const known = failed.find(
    ({ id, tree, error }) => id === request.id && (tree === request.tree || error.failure.kind !== "other"),
  );
  if (known) throw known.error;

  const key = path.join(pool, request.id);
  const work =
    underWay.get(key) ??
    installInto(Slot.create(pool), set, request, repository, settings).finally(() => underWay.delete(key));
  underWay.set(key, work);
  return work.catch((error: unknown) => {
    if (error instanceof InstallError) failed.push({ ...request, error });
    throw error;
  });
}

async function installInto(
  slot: Slot,
  set: Installable,
  { id, tree }: InstallRequest,
  repository: Repository,
  settings: WorkspaceSettings,
): Promise<UntrackedEntry[]> {
  const own = { ...settings, include: [], onInput: undefined };
  await using workspace = new PooledWorkspace(repository, slot, NO_DEPENDENCIES, own);
  try {
    settings.progress?.(`installing with ${describe(set)}`);
    await workspace.open(
      tree,
      LOCAL_SETTINGS.flatMap((name) => [name, path.posix.join(set.dir, name)]),
    );
    const env = { ...VARIABLES, ...set.env };
    const result = await workspace.run(set.script, { cwd: set.dir, env, timeoutMs: TIMEOUT_MS });
    if (result.code !== 0) throw explain(result, set, workspace.root);

    const listing = ["git", "ls-files", "-z", "--others", "--directory"];
    const made = (await workspace.run(listing, { timeoutMs: TIMEOUT_MS })).stdout.split("\0").filter(Boolean);
    const entries = dependenciesAmong(made, workspace.root)
      .filter(set.owns)
      .map((entry) => ({ ...entry, checkout: workspace.root }));
    slot.remember({ tree, environment: NO_DEPENDENCIES.id, installed: { id, entries } });
    return entries;
  } catch (error) {
    workspace.retire();
    throw error;
  }
}

function describe({ command, dir }: Installable): string {
  return dir === "." ? `"${command}"` : `"${command}" in ${dir}`;
}

function explain(result: RunResult, set: Installable, root: string): InstallError {
  const printed = stripVTControlCharacters(`${result.stdout}\n${result.stderr}`).replaceAll(`${root}/`, "");
  const lines = printed
    .split("\n")
    .filter((line) => line.trim() && !/ warn |complete log of this run/i.test(line));
  const causes = Object.keys(CAUSES) as (keyof typeof CAUSES)[];
  const kind = causes.find((cause) => CAUSES[cause].test(printed)) ?? "other";
  const [file = "", lock = "the lock file"] = set.files.map((name) => path.posix.join(set.dir, name));
  const [manager = ""] = set.command.split(" ");
  const said = kind === "other" ? undefined : lines.find((line) => CAUSES[kind].test(line))?.trim();
  const end = describeEnd({ ...result, stdout: lines.join("\n"), stderr: "" });
  const texts = {
    offline: [
      `${describe(set)} cannot reach its registry (${said}).`,
      "Connect to it and run again, or set workspace.install to false to use the packages that you have.",
    ],
    "stale-lock": [
      `${lock} disagrees with ${file}, so ${describe(set)} fails.`,
      `Run "${set.relock ?? set.command}", and keep ${lock} in the change.`,
    ],
    "no-such-package": [
      `${describe(set)} cannot find a package or version that ${file} asks for (${said}).`,
      "Correct its name or version. If it is private, log in to its registry.",
    ],
    other:
      result.code === 127 && printed.includes(`${manager}: `)
        ? [
            `${describe(set)} needs ${manager}, which is not installed.`,
            `Install ${manager}, and put it on PATH.`,
          ]
        : [`${describe(set)} ${end}.`, "Run it in a fresh clone to see why."],
  };
  const [cause = "", remedy = ""] = texts[kind];
  return new InstallError(cause, remedy, { kind, file, output: lines.slice(-OUTPUT_LINES).join("\n") });
}
