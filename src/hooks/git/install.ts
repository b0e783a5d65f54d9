import fs from "node:fs";
import path from "node:path";
import { CONFIG_FILES } from "../../config/config.ts";
import { groupBy } from "../../core/lists.ts";
import { isTaken } from "../../platform/disk.ts";
import { Repository } from "../../platform/git/repository.ts";
import { which } from "../../platform/process/which.ts";
import { addOverlay, hooksPaths, overlayOf, ownFolderOf, removeOverlay } from "./overlay.ts";
import { HOOKS, type HookName, type Strength } from "./script.ts";
import { occupy, ourScriptAt, setAsideAt, slotOf, vacate } from "./slots.ts";

export interface HookStatus {
  name: HookName;
  /** "broken" is a hook of ours that git would skip, or that would not find Proofmark. */
  state: "active" | "missing" | "broken";
  strength?: Strength;
  problem?: string;
}

export interface HooksStatus {
  version: 1;
  /** Whether git runs all three hooks in this worktree. */
  installed: boolean;
  strength?: Strength;
  /** Where git looks for hooks. */
  folder: string;
  hooks: HookStatus[];
}

/** Without a strength, hooks that are there keep theirs. `changed` is false when all was as asked already. */
export async function installHooks(
  options: { cwd?: string; strength?: Strength } = {},
): Promise<HooksStatus & { changed: boolean }> {
  const repository = await Repository.open(options.cwd ?? ".");
  const before = await statusIn(repository);
  const strength = options.strength ?? before.strength ?? "block";
  const own = ownFolderOf(repository);
  const theirs = (await hooksPaths(repository)).findLast((value) => value !== overlayOf(repository));
  // A link may lead to a folder that is shared or tracked.
  const isLink = fs.lstatSync(own, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink || (theirs !== undefined && theirs !== own)) {
    vacate(own);
    await addOverlay(repository, theirs ?? own, strength);
  } else {
    await removeOverlay(repository);
    for (const name of HOOKS) await occupy(own, name, strength);
  }
  return { ...(await statusIn(repository)), changed: !before.installed || before.strength !== strength };
}

export async function uninstallHooks({ cwd = "." }: { cwd?: string } = {}): Promise<HooksStatus> {
  const repository = await Repository.open(cwd);
  vacate(ownFolderOf(repository));
  await removeOverlay(repository);
  return statusIn(repository);
}

export async function hooksStatus({ cwd = "." }: { cwd?: string } = {}): Promise<HooksStatus> {
  return statusIn(await Repository.open(cwd));
}

/** Why git does not run hooks that were installed, in sentences. Undefined if it does, or if none ever was. */
export function troubleWith({ hooks }: HooksStatus): string | undefined {
  if (hooks.every(({ state }) => state === "missing")) return undefined;
  const faulty = hooks.filter(({ state }) => state !== "active");
  const sentences = [...groupBy(faulty, ({ problem }) => problem ?? "it is missing")].map(
    ([problem, alike]) =>
      `Git does not run Proofmark's ${alike.map(({ name }) => name).join(", ")}: ${problem}.`,
  );
  return sentences.join(" ") || undefined;
}

/** What is wrong with the hooks, and the remedy. A project with no configuration may never have wanted them. */
export async function adviceOnHooks(repository: Repository): Promise<string | undefined> {
  const status = await statusIn(repository);
  const trouble = troubleWith(status);
  if (trouble) return `${trouble} Run "proofmark hooks install".`;
  const isConfigured = CONFIG_FILES.some((file) => isTaken(path.join(repository.root, file)));
  if (status.installed || !isConfigured) return undefined;
  return 'Not installed in this clone, so commits and pushes go unchecked. "proofmark init" adds them.';
}

/** Puts back the hooks that lefthook set aside when it rewrote its own, and names them. */
export async function reclaimHooks(repository: Repository): Promise<HookName[]> {
  const own = ownFolderOf(repository);
  const reclaimed: HookName[] = [];
  for (const name of HOOKS) {
    const strength = ourScriptAt(setAsideAt(own, name))?.strength;
    if (!strength || ourScriptAt(slotOf(own, name))) continue;
    await occupy(own, name, strength);
    reclaimed.push(name);
  }
  return reclaimed;
}

async function statusIn(repository: Repository): Promise<HooksStatus> {
  const folder = path.resolve(
    repository.root,
    (await hooksPaths(repository)).at(-1) ?? ownFolderOf(repository),
  );
  const hooks = HOOKS.map((name) => hookStatus(repository, folder, name));
  const installed = hooks.every(({ state }) => state === "active");
  return { version: 1, installed, strength: hooks.find((hook) => hook.strength)?.strength, folder, hooks };
}

function hookStatus(repository: Repository, folder: string, name: HookName): HookStatus {
  const slot = slotOf(folder, name);
  const broken = (problem: string, strength?: Strength): HookStatus => ({
    name,
    state: "broken",
    strength,
    problem,
  });
  const script = ourScriptAt(slot);
  if (!script) {
    const setAside = ourScriptAt(setAsideAt(folder, name));
    if (setAside) return broken("another tool has replaced it", setAside.strength);
    const unused =
      ourScriptAt(slotOf(ownFolderOf(repository), name)) ??
      ourScriptAt(path.join(overlayOf(repository), name));
    return unused ? broken(`git now looks in ${folder}`, unused.strength) : { name, state: "missing" };
  }
  const { strength, node, program } = script;
  if (!(fs.statSync(slot).mode & 0o100)) return broken(`${slot} is not executable`, strength);
  if (!fs.existsSync(node) && !which("node")) return broken(`${node} is gone`, strength);
  if (!fs.existsSync(program)) return broken(`${program} is gone`, strength);
  return { name, state: "active", strength };
}
