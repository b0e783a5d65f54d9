import path from "node:path";
import { CONFIG_FILES } from "../../../config/config.ts";
import { bytesAt } from "../../../platform/disk.ts";
import { decodeText } from "../../../platform/encoding.ts";
import type { Edit, Scene } from "../host.ts";
import { type Worktree, worktreeOf } from "../worktree.ts";
import { objectionToWriting } from "./files.ts";

export async function objectionToEdits(edits: Edit[], scene: Scene): Promise<string | undefined> {
  for (const edit of edits) {
    const worktree = maybeStrictWorktreeOf(edit.file);
    const objection =
      objectionToWriting(edit.file) ??
      (worktree && (await (await import("./strict.ts")).objectionUnderStrict(edit, worktree, scene)));
    if (objection) return objection;
  }
  return undefined;
}

export async function noteSeen(files: string[], scene: Scene): Promise<void> {
  for (const file of files) {
    const worktree = maybeStrictWorktreeOf(file);
    if (worktree) await (await import("../memory.ts")).memoryOf(worktree, scene).noteFile(file);
  }
}

/** Spares most projects the loading of their configuration on each edit. */
function maybeStrictWorktreeOf(file: string): Worktree | undefined {
  const worktree = worktreeOf(file);
  const settings = worktree
    ? CONFIG_FILES.flatMap((name) => bytesAt(path.join(worktree.root, name)) ?? [])
    : [];
  return settings.some((bytes) => decodeText(bytes)?.includes("strict")) ? worktree : undefined;
}
