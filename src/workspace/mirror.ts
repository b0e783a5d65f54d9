import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { sideBySide } from "../core/side-by-side.ts";
import {
  ensureFile,
  ensureFolder,
  ensureLink,
  type PathPair,
  realPathOf,
  relocate,
  remove,
  statOf,
  tryRead,
} from "../platform/files.ts";

/**
 * What becomes of one of the user's files or folders:
 * - `copy`: a real file, or a real folder whose entries are each treated in turn;
 * - `script`: a copy in which the original's paths are rewritten;
 * - `own`: nothing, and whatever the workspace has under that name stays.
 */
export type MirrorAction = "copy" | "script" | "own";

export interface MirrorRules {
  /** Links and scripts that lead into an original are made to lead into its copy. */
  relocations: readonly PathPair[];
  treat(entry: PathPair): MirrorAction;
  /** Where other workspaces would have this file. One that is up to date is hard-linked, which saves time and disk. */
  twinsOf?(copy: string): string[];
  signal: AbortSignal;
}

const LARGEST_SCRIPT = 64 * 1024;
/** The work is synchronous, so it pauses this often for timers and signals. */
const TURN_MS = 50;
/** Package archives date every file alike, long ago. */
const FIXED_DATES_BEFORE = Date.UTC(2000, 0);

/** Copying mostly waits for the disk, so several files go at once. */
const COPIES_AT_ONCE = 8;

interface PendingEntry extends PathPair {
  /** The copy is known to have nothing under this name, so there is no need to look. */
  isAbsent?: boolean;
}

interface MissingFile extends PathPair {
  /** The date to give the copy, in milliseconds. */
  date: number;
}

/** Makes `entry.copy` stand for `entry.original`, writing only what differs. No write to it can reach the original. */
export async function mirror(entry: PathPair, rules: MirrorRules): Promise<void> {
  const pending: PendingEntry[] = [entry];
  const missing: MissingFile[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (const child of mirrorEntry(next, rules, missing)) pending.push(child);
    if (performance.now() < turnEnds) continue;
    await nextTurn();
    rules.signal.throwIfAborted();
    turnEnds = performance.now() + TURN_MS;
  }
  await sideBySide(missing, COPIES_AT_ONCE, async ({ original, copy, date }) => {
    rules.signal.throwIfAborted();
    await fs.promises.copyFile(original, copy, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(copy, date / 1000, date / 1000);
  });
}

/** Returns a folder's entries, which are still to do. A file that must be copied is added to `missing`. */
function mirrorEntry(entry: PendingEntry, rules: MirrorRules, missing: MissingFile[]): PendingEntry[] {
  const action = rules.treat(entry);
  if (action === "own") return [];
  const stat = statOf(entry.original);
  if (stat?.isDirectory()) {
    if (entry.isAbsent) fs.mkdirSync(entry.copy, { recursive: true });
    else ensureFolder(entry.copy);
    const held = entry.isAbsent ? [] : namesIn(entry.copy);
    return [...new Set([...(namesIn(entry.original) ?? []), ...(held ?? [])])].map((name) => ({
      original: `${entry.original}/${name}`,
      copy: `${entry.copy}/${name}`,
      isAbsent: held?.length === 0,
    }));
  }
  if (!stat) remove(entry.copy);
  else if (stat.isSymbolicLink()) ensureLink(entry.copy, relocatedTarget(entry.original, rules));
  else if (stat.isFile() && !(action === "script" && tryToCopyScript(entry, stat, rules))) {
    const date = stat.mtimeMs < FIXED_DATES_BEFORE ? stat.ctimeMs : stat.mtimeMs;
    if (!tryToReuse(entry, stat, date, rules)) missing.push({ ...entry, date });
  }
  return [];
}

const namesIn = (folder: string): string[] | undefined => tryRead(() => fs.readdirSync(folder));

function relocatedTarget(link: string, { relocations }: MirrorRules): string {
  const target = path.resolve(path.dirname(link), fs.readlinkSync(link));
  const relocated = relocate(target, relocations);
  if (relocated !== target) return relocated;
  // `npm link` reaches the project by way of a global folder.
  const real = realPathOf(target) ?? target;
  return relocate(real, relocations) === real ? target : relocate(real, relocations);
}

/** False for a file that is too large or not text. */
function tryToCopyScript(script: PathPair, stat: fs.Stats, rules: MirrorRules): boolean {
  const bytes = stat.size <= LARGEST_SCRIPT ? fs.readFileSync(script.original) : undefined;
  if (!bytes || !isUtf8(bytes) || bytes.includes(0)) return false;
  let text = bytes.toString();
  for (const { original, copy } of rules.relocations) {
    text = text.replace(mentionsOf(original), () => copy);
  }
  ensureFile(script.copy, text, stat.mode);
  return true;
}

/** Matches a folder's path where it is not part of a longer name. */
function mentionsOf(folder: string): RegExp {
  const literal = folder.replace(/[^\w/]/g, "\\$&");
  return new RegExp(`(?<![\\w./-])${literal}(?![\\w.-])`, "g");
}

/** A copy is known to be up to date by its size, its mode and the date that it was given. */
function tryToReuse(
  { copy, isAbsent }: PendingEntry,
  stat: fs.Stats,
  date: number,
  { twinsOf }: MirrorRules,
): boolean {
  const isCurrent = (candidate: string): boolean => {
    const held = statOf(candidate);
    // Setting a time loses its last digits.
    return held?.size === stat.size && held.mode === stat.mode && Math.abs(held.mtimeMs - date) < 0.01;
  };
  if (!isAbsent) {
    if (isCurrent(copy)) return true;
    remove(copy);
  }
  return twinsOf?.(copy).some((twin) => isCurrent(twin) && tryToLink(twin, copy)) ?? false;
}

/** The other workspace may remove its file at any moment. */
function tryToLink(existing: string, file: string): boolean {
  try {
    fs.linkSync(existing, file);
    return true;
  } catch {
    return false;
  }
}
