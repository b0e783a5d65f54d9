import path from "node:path";
import { CONFIG_FILES } from "../../../config/config.ts";
import { readBytesIfFile } from "../../../platform/disk.ts";
import { decodeText } from "../../../platform/encoding.ts";
import type { AgentEdit, GuardContext } from "../host.ts";
import { findWorktree, type WorktreeLocation } from "../worktree.ts";
import { checkFileWrite } from "./files.ts";

export async function checkEdits(edits: AgentEdit[], context: GuardContext): Promise<string | undefined> {
  for (const edit of edits) {
    const worktree = findMaybeStrictWorktree(edit.file);
    const denial =
      checkFileWrite(edit.file) ??
      (worktree && (await (await import("./strict.ts")).checkStrictEdit(edit, worktree, context)));
    if (denial) return denial;
  }
  return undefined;
}

export async function recordSeenFiles(files: string[], context: GuardContext): Promise<void> {
  for (const file of files) {
    const worktree = findMaybeStrictWorktree(file);
    if (worktree)
      await (await import("../session-store.ts")).openSessionStore(worktree, context).recordFile(file);
  }
}

/** The worktree of a file, if its configuration mentions "strict". Other projects need not load theirs on each edit. */
function findMaybeStrictWorktree(file: string): WorktreeLocation | undefined {
  const worktree = findWorktree(file);
  const settings = worktree
    ? CONFIG_FILES.flatMap((name) => readBytesIfFile(path.join(worktree.root, name)) ?? [])
    : [];
  return settings.some((bytes) => decodeText(bytes)?.includes("strict")) ? worktree : undefined;
}
