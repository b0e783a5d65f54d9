import path from "node:path";
import { loadConfigForChange } from "../../../config/of-change.ts";
import { count, linesOf } from "../../../core/text.ts";
import { readBytesIfFile, realPath } from "../../../platform/disk.ts";
import { decodeText } from "../../../platform/encoding.ts";
import { Repository } from "../../../platform/git/repository.ts";
import type { AgentEdit, GuardContext } from "../host.ts";
import { openSessionStore } from "../session-store.ts";
import type { WorktreeLocation } from "../worktree.ts";

/** A file of this many lines or more may not be overwritten with less than half of them. */
const LONG_FILE_LINES = 20;

export async function checkStrictEdit(
  edit: AgentEdit,
  worktree: WorktreeLocation,
  context: GuardContext,
): Promise<string | undefined> {
  const name = path.relative(worktree.root, realPath(edit.file));
  const bytes = readBytesIfFile(edit.file);
  const before = (bytes && decodeText(bytes)) ?? "";
  const denial =
    checkWorktree(worktree) ??
    checkAscii(edit, before) ??
    (bytes && (await checkFileWasRead(name, edit, worktree, context))) ??
    checkShortening(name, edit, before);
  return denial && (await isStrictFor(name, worktree)) ? `Under the strict profile, ${denial}` : undefined;
}

/** Whether the strict profile applies to a file. The committed configuration counts, as in a run. An ignored file is no part of any change. */
async function isStrictFor(name: string, { root }: WorktreeLocation): Promise<boolean> {
  const repository = await Repository.open(root);
  const [head, ignored] = await Promise.all([
    repository.tryGit(["rev-parse", "--verify", "HEAD^{tree}"]),
    repository.tryGit(["check-ignore", "--quiet", "--", name]),
  ]);
  if (head.code !== 0 || ignored.code === 0) return false;
  return (
    (await loadConfigForChange(repository, { base: head.stdout.toString().trim() })).profile === "strict"
  );
}

function checkWorktree({ isLinked }: WorktreeLocation): string | undefined {
  if (isLinked) return undefined;
  return 'the main worktree is not edited. Make one with "git worktree add ../NAME -b BRANCH", and edit there.';
}

function checkAscii({ added, replaced }: AgentEdit, before: string): string | undefined {
  const present = new Set(replaced ?? before);
  const character = added.match(/\P{ASCII}/gu)?.find((found) => !present.has(found));
  const code = character?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return (
    code && `an edit may add only ASCII, and this one adds U+${code}. Write it in ASCII, or as an escape.`
  );
}

async function checkFileWasRead(
  name: string,
  { file }: AgentEdit,
  worktree: WorktreeLocation,
  context: GuardContext,
): Promise<string | undefined> {
  // An agent that reads only through the shell leaves no trace of what it has read.
  if (!Object.values(context.host.tools).includes("read")) return undefined;
  const knowledge = await openSessionStore(worktree, context).checkFile(file);
  if (knowledge === "current") return undefined;
  const fault = knowledge === "none" ? "you have not read it" : "it has changed since you read it";
  return `${name} may not be edited, as ${fault}. Read it with your file-reading tool, then edit it.`;
}

function checkShortening(name: string, { added, replaced }: AgentEdit, before: string): string | undefined {
  const [from, to] = [linesOf(before).length, linesOf(added).length];
  if (replaced !== undefined || from < LONG_FILE_LINES || to * 2 >= from) return undefined;
  return `${name} may not be overwritten with ${count(to, "line")} in place of ${from}. Edit only the parts that change.`;
}
