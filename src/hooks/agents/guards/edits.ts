import path from "node:path";
import { CONFIG_FILES } from "../../../config/config.ts";
import { readBytesIfFile } from "../../../platform/disk.ts";
import { decodeText } from "../../../platform/encoding.ts";
import type { AgentEdit, GuardContext } from "../host.ts";
import { findWorktree, type WorktreeLocation } from "../worktree.ts";
import { checkFileWrite } from "./files.ts";

export async function checkEdits(edits: AgentEdit[], scene: GuardContext): Promise<string | undefined> {
  for (const edit of edits) {
    const worktree = findMaybeStrictWorktree(edit.file);
    const objection =
      checkFileWrite(edit.file) ??
      (worktree && (await (await import("./strict.ts")).checkStrictEdit(edit, worktree, scene)));
    if (objection) return objection;
  }
  return undefined;
}

export async function recordSeenFiles(files: string[], scene: GuardContext): Promise<void> {
  for (const file of files) {
    const worktree = findMaybeStrictWorktree(file);
    if (worktree)
      await (await import("../session-store.ts")).openSessionStore(worktree, scene).recordFile(file);
  }
}

/** Spares most projects the loading of their configuration on each edit. */
function findMaybeStrictWorktree(file: string): WorktreeLocation | undefined {
  const worktree = findWorktree(file);
  const settings = worktree
    ? CONFIG_FILES.flatMap((name) => readBytesIfFile(path.join(worktree.root, name)) ?? [])
    : [];
  return settings.some((bytes) => decodeText(bytes)?.includes("strict")) ? worktree : undefined;
}
