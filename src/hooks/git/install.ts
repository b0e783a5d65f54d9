import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILES } from "../../config/config.ts";
import { groupBy } from "../../core/lists.ts";
import { pathExists, readTextIfFile } from "../../platform/disk.ts";
import { Repository } from "../../platform/git/repository.ts";
import { which } from "../../platform/process/which.ts";
import { addOverlay, defaultHooksFolder, overlayFolder, readHooksPaths, removeOverlay } from "./overlay.ts";
import { HOOKS, type HookName, type HookStrength } from "./script.ts";
import {
  findScriptPath,
  installScript,
  lefthookBackupPath,
  readOurScript,
  removeScripts,
} from "./script-files.ts";

export interface HookStatus {
  name: HookName;
  /** "broken" is a hook of ours that git would skip, or that would not find Proofmark. */
  state: "active" | "missing" | "broken";
  strength?: HookStrength;
  problem?: string;
}

export interface HooksStatus {
  version: 1;
  /** Whether git runs all three hooks in this worktree. */
  installed: boolean;
  strength?: HookStrength;
  /** Where git looks for hooks. */
  folder: string;
  hooks: HookStatus[];
}

/** Without a strength, hooks that are there keep theirs. `changed` is false when all was as asked already. */
export async function installHooks(
  options: { cwd?: string; strength?: HookStrength } = {},
): Promise<HooksStatus & { changed: boolean }> {
  const repository = (await Repository.open(options.cwd ?? ".")).direct;
  const before = await readHooksStatus(repository);
  const strength = options.strength ?? before.strength ?? "block";
  const own = defaultHooksFolder(repository);
  const theirs = (await readHooksPaths(repository)).findLast((value) => value !== overlayFolder(repository));
  // A link may lead to a folder that is shared or tracked.
  const isLink = fs.lstatSync(own, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink || (theirs !== undefined && theirs !== own)) {
    removeScripts(own);
    await addOverlay(repository, theirs ?? own, strength);
  } else {
    await removeOverlay(repository);
    for (const name of HOOKS) await installScript(own, name, strength);
  }
  return {
    ...(await readHooksStatus(repository)),
    changed: !before.installed || before.strength !== strength,
  };
}

export async function uninstallHooks({ cwd = "." }: { cwd?: string } = {}): Promise<HooksStatus> {
  const repository = (await Repository.open(cwd)).direct;
  removeScripts(defaultHooksFolder(repository));
  await removeOverlay(repository);
  return readHooksStatus(repository);
}

export async function hooksStatus({ cwd = "." }: { cwd?: string } = {}): Promise<HooksStatus> {
  return readHooksStatus((await Repository.open(cwd)).direct);
}

/** Why git does not run hooks that were installed, in sentences. Undefined if it does, or if none ever was. */
export function describeHookProblems({ hooks }: HooksStatus): string | undefined {
  if (hooks.every(({ state }) => state === "missing")) return undefined;
  const faulty = hooks.filter(({ state }) => state !== "active");
  const sentences = [...groupBy(faulty, ({ problem }) => problem ?? "it is missing")].map(
    ([problem, alike]) =>
      `Git does not run Proofmark's ${alike.map(({ name }) => name).join(", ")}: ${problem}.`,
  );
  return sentences.join(" ") || undefined;
}

/** What is wrong with the hooks, and the remedy. A project with no configuration may never have wanted them. */
export async function diagnoseHooks(repository: Repository): Promise<string | undefined> {
  const status = await readHooksStatus(repository);
  const problems = describeHookProblems(status);
  if (problems) return `${problems} Run "proofmark hooks install".`;
  const isConfigured = CONFIG_FILES.some((file) => pathExists(path.join(repository.root, file)));
  if (status.installed || !isConfigured) return undefined;
  return 'Not installed in this clone, so commits and pushes go unchecked. "proofmark init" adds them.';
}

/** Puts back the hooks that lefthook set aside or Git LFS overwrote, and names them. */
export async function reclaimHooks(repository: Repository): Promise<HookName[]> {
  const own = defaultHooksFolder(repository);
  const reclaimed: HookName[] = [];
  for (const name of HOOKS) {
    const strength = readOurScript(lefthookBackupPath(own, name))?.strength;
    if (!strength || readOurScript(findScriptPath(own, name))) continue;
    await installScript(own, name, strength);
    reclaimed.push(name);
  }
  if ([own, overlayFolder(repository)].some(isTakenByLfs)) {
    await installHooks({ cwd: repository.root });
    reclaimed.push("pre-push");
  }
  return reclaimed;
}

/** Git LFS accepts no pre-push hook but its own, and tells the user to overwrite any other with --force. */
function isTakenByLfs(folder: string): boolean {
  const isLfs = /^#!.*\ncommand -v git-lfs .*\ngit lfs pre-push "\$@"\n$/;
  return (
    isLfs.test(readTextIfFile(path.join(folder, "pre-push"))) &&
    readOurScript(findScriptPath(folder, "pre-commit")) !== undefined
  );
}

async function readHooksStatus(repository: Repository): Promise<HooksStatus> {
  const folder = path.resolve(
    repository.root,
    (await readHooksPaths(repository)).at(-1) ?? defaultHooksFolder(repository),
  );
  const hooks = HOOKS.map((name) => readHookStatus(repository, folder, name));
  const installed = hooks.every(({ state }) => state === "active");
  return { version: 1, installed, strength: hooks.find((hook) => hook.strength)?.strength, folder, hooks };
}

function readHookStatus(repository: Repository, folder: string, name: HookName): HookStatus {
  const slot = findScriptPath(folder, name);
  const broken = (problem: string, strength?: HookStrength): HookStatus => ({
    name,
    state: "broken",
    strength,
    problem,
  });
  const script = readOurScript(slot);
  if (!script) {
    const setAside = readOurScript(lefthookBackupPath(folder, name));
    if (setAside) return broken("another tool has replaced it", setAside.strength);
    const unused =
      readOurScript(findScriptPath(defaultHooksFolder(repository), name)) ??
      readOurScript(path.join(overlayFolder(repository), name));
    return unused ? broken(`git now looks in ${folder}`, unused.strength) : { name, state: "missing" };
  }
  const { strength, node, program } = script;
  if (!(fs.statSync(slot).mode & 0o100)) return broken(`${slot} is not executable`, strength);
  if (!fs.existsSync(node) && !which("node")) return broken(`${node} is gone`, strength);
  if (!fs.existsSync(program)) return broken(`${program} is gone`, strength);
  return { name, state: "active", strength };
}
