import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import {
  ensureFile,
  ensureFolder,
  ensureLink,
  entriesOf,
  type PathPair,
  pairAt,
  realPathOf,
  relocate,
  remove,
  statOf,
} from "../platform/files.ts";

/**
 * What becomes of one of the user's files or folders:
 * - `link`: a symbolic link to it;
 * - `copy`: a real file, or a real folder whose entries are each treated in turn;
 * - `script`: a copy in which the original's paths are rewritten;
 * - `own`: nothing, and whatever the workspace has under that name stays.
 */
export type MirrorAction = "link" | "copy" | "script" | "own";

export interface MirrorRules {
  /** Links and scripts that lead into an original are made to lead into its copy. */
  relocations: readonly PathPair[];
  treat(entry: PathPair): MirrorAction;
}

const LARGEST_SCRIPT = 64 * 1024;

/** Makes `entry.copy` stand for `entry.original`, writing only what differs. */
export function mirror(entry: PathPair, rules: MirrorRules): void {
  const treatment = rules.treat(entry);
  if (treatment === "own") return;
  const stat = statOf(entry.original);
  if (!stat) remove(entry.copy);
  else if (stat.isSymbolicLink()) ensureLink(entry.copy, relocatedTarget(entry.original, rules));
  else if (treatment === "link") ensureLink(entry.copy, entry.original);
  else if (stat.isDirectory()) mirrorFolder(entry, rules);
  else if (stat.isFile() && treatment === "script") mirrorScript(entry, stat, rules);
  else if (stat.isFile()) copyFile(entry, stat);
}

export function mirrorFolder(folder: PathPair, rules: MirrorRules): void {
  ensureFolder(folder.copy);
  const entries = [...entriesOf(folder.original), ...entriesOf(folder.copy)];
  for (const name of new Set(entries.map((entry) => entry.name))) mirror(pairAt(folder, name), rules);
}

function relocatedTarget(link: string, { relocations }: MirrorRules): string {
  const target = path.resolve(path.dirname(link), fs.readlinkSync(link));
  const relocated = relocate(target, relocations);
  if (relocated !== target) return relocated;
  // `npm link` reaches the project by way of a global folder.
  const real = realPathOf(target) ?? target;
  return relocate(real, relocations) === real ? target : relocate(real, relocations);
}

function mirrorScript(script: PathPair, stat: fs.Stats, { relocations }: MirrorRules): void {
  const bytes = stat.size <= LARGEST_SCRIPT ? fs.readFileSync(script.original) : undefined;
  if (!bytes || !isUtf8(bytes) || bytes.includes(0)) {
    ensureLink(script.copy, script.original);
    return;
  }
  let text = bytes.toString();
  for (const { original, copy } of relocations) {
    text = text.replace(mentionsOf(original), () => copy);
  }
  ensureFile(script.copy, text, stat.mode);
}

/** Matches a folder's path where it is not part of a longer name. */
function mentionsOf(folder: string): RegExp {
  const literal = folder.replace(/[^\w/]/g, "\\$&");
  return new RegExp(`(?<![\\w./-])${literal}(?![\\w.-])`, "g");
}

function copyFile(file: PathPair, stat: fs.Stats): void {
  const held = statOf(file.copy);
  // Setting a time loses its last digits.
  const isAsOld = held !== undefined && Math.abs(held.mtimeMs - stat.mtimeMs) < 0.01;
  if (isAsOld && held.size === stat.size && held.mode === stat.mode) return;
  remove(file.copy);
  fs.copyFileSync(file.original, file.copy, fs.constants.COPYFILE_FICLONE);
  fs.utimesSync(file.copy, stat.atimeMs / 1000, stat.mtimeMs / 1000);
}
