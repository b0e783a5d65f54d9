import path from "node:path";
import { configFor } from "../../../config/of-change.ts";
import { count, linesOf } from "../../../core/text.ts";
import { bytesAt, realPath } from "../../../platform/disk.ts";
import { decodeText } from "../../../platform/encoding.ts";
import { Repository } from "../../../platform/git/repository.ts";
import type { Edit, Scene } from "../host.ts";
import { memoryOf } from "../memory.ts";
import type { Worktree } from "../worktree.ts";

/** A file of this many lines or more may not be overwritten with less than half of them. */
const LONG_FILE_LINES = 20;

export async function objectionUnderStrict(
  edit: Edit,
  worktree: Worktree,
  scene: Scene,
): Promise<string | undefined> {
  const name = path.relative(worktree.root, realPath(edit.file));
  const bytes = bytesAt(edit.file);
  const before = (bytes && decodeText(bytes)) ?? "";
  const objection =
    inMainWorktree(worktree) ??
    nonAscii(edit, before) ??
    (bytes && (await unread(name, edit, worktree, scene))) ??
    shortened(name, edit, before);
  return objection && (await isInForce(name, worktree))
    ? `Under the strict profile, ${objection}`
    : undefined;
}

/** The committed rules count, as they do in a run. An ignored file is no part of any change. */
async function isInForce(name: string, { root }: Worktree): Promise<boolean> {
  const repository = await Repository.open(root);
  const [head, ignored] = await Promise.all([
    repository.tryGit(["rev-parse", "--verify", "HEAD^{tree}"]),
    repository.tryGit(["check-ignore", "--quiet", "--", name]),
  ]);
  if (head.code !== 0 || ignored.code === 0) return false;
  return (await configFor(repository, { base: head.stdout.toString().trim() })).profile === "strict";
}

function inMainWorktree({ isLinked }: Worktree): string | undefined {
  if (isLinked) return undefined;
  return 'the main worktree is not edited. Make one with "git worktree add ../NAME -b BRANCH", and edit there.';
}

function nonAscii({ added, replaced }: Edit, before: string): string | undefined {
  const present = new Set(replaced ?? before);
  const character = added.match(/\P{ASCII}/gu)?.find((found) => !present.has(found));
  const code = character?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return (
    code && `an edit may add only ASCII, and this one adds U+${code}. Write it in ASCII, or as an escape.`
  );
}

async function unread(
  name: string,
  { file }: Edit,
  worktree: Worktree,
  scene: Scene,
): Promise<string | undefined> {
  // An agent that reads only through the shell leaves no trace of what it has read.
  if (!Object.values(scene.host.tools).includes("read")) return undefined;
  const knowledge = await memoryOf(worktree, scene).knowledgeOf(file);
  if (knowledge === "current") return undefined;
  const fault = knowledge === "none" ? "you have not read it" : "it has changed since you read it";
  return `${name} may not be edited, as ${fault}. Read it with your file-reading tool, then edit it.`;
}

function shortened(name: string, { added, replaced }: Edit, before: string): string | undefined {
  const [from, to] = [linesOf(before).length, linesOf(added).length];
  if (replaced !== undefined || from < LONG_FILE_LINES || to * 2 >= from) return undefined;
  return `${name} may not be overwritten with ${count(to, "line")} in place of ${from}. Edit only the parts that change.`;
}
