// Turns uncommitted work into a git tree. Each snapshot goes through a private copy of the index,
// and writes to Proofmark's own store of objects, so the user's git directory stays as it was.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import { listSome } from "../../core/text.ts";
import { decodeText } from "../encoding.ts";
import { tryRead } from "../files.ts";
import type { Environment } from "../process/environment.ts";
import { pruneDaily } from "../store.ts";
import { splitNul } from "./command.ts";
import type { TreeEntry } from "./entries.ts";
import { findCommit } from "./history.ts";
import type { Repository } from "./repository.ts";

export function emptyTree(repository: Repository): Promise<TreeId> {
  return repository.gitText(["hash-object", "-t", "tree", "-w", "--stdin"]);
}

/** What a commit made now would hold. */
export function snapshotIndex(repository: Repository): Promise<TreeId> {
  return treeOfPrivateIndex(repository, async (env) => copyIndex(repository, env)).catch(
    async (error: unknown) => {
      // Git writes no tree of an index with conflicts.
      await refuseConflicts(repository);
      throw error;
    },
  );
}

/** What `git add --all` and a commit would hold. */
export function snapshotWorkingTree(repository: Repository): Promise<TreeId> {
  return treeOfPrivateIndex(repository, async (env) => {
    copyIndex(repository, env);
    // Without --sparse, git refuses a new file that lies outside a sparse checkout.
    const adding = repository.tryGit(["add", "--all", "--sparse", "--ignore-errors"], { env });
    const refusing = refuseConflicts(repository);
    // The index's folder cannot be removed while git still writes there.
    await Promise.allSettled([adding, refusing]);
    await refusing;
    const { code, stderr } = await adding;
    const failures = stderr.split("\n").filter((line) => /^(error|fatal):/.test(line));
    if (code === 0 || (failures.length > 0 && failures.every(isEmptyNestedRepository))) return;
    throw new UsageError(
      `Git cannot read the working tree: ${failures.join(" ") || stderr}`,
      "Make those files readable, or list them in .gitignore.",
    );
  });
}

/** Copies a snapshot into the user's own objects, so that their git can read it and a commit can hold it. */
export async function keepSnapshot(repository: Repository, tree: TreeId): Promise<void> {
  const head = await findCommit(repository, "HEAD");
  const pack = await repository.git(["pack-objects", "--revs", "--stdout", "--quiet"], {
    input: head ? `${tree}\n^${head.tree}\n` : `${tree}\n`,
  });
  const { code, stderr } = await repository.direct.tryGit(["unpack-objects", "-q"], { input: pack });
  if (code === 0) return;
  throw new UsageError(
    `Git cannot store the work in ${repository.gitDir}: ${stderr}`,
    "Run this command where the git directory can be written.",
  );
}

/** A tree less the `removed` paths, and then with the `written` entries. */
export function writeEditedTree(
  repository: Repository,
  tree: TreeId,
  { removed = [], written = [] }: { removed?: readonly string[]; written?: readonly TreeEntry[] },
): Promise<TreeId> {
  const records = [
    // Mode 0 removes a path. Git wants an id there, and ignores it.
    ...removed.map((file) => `0 ${tree}\t${file}\0`),
    ...written.map(({ mode, blob, path: file }) => `${mode} ${blob}\t${file}\0`),
  ];
  return treeOfPrivateIndex(repository, async (env) => {
    await repository.git(["read-tree", tree], { env });
    await repository.git(["update-index", "-z", "--index-info"], { env, input: records.join("") });
  });
}

/** A tree with a patch applied. */
export function snapshotPatch(repository: Repository, base: TreeId, patch: Buffer): Promise<TreeId> {
  return treeOfPrivateIndex(repository, async (env) => {
    await repository.git(["read-tree", base], { env });
    if (patch.toString().trim() === "") return;
    const mended = normalizePatch(patch);
    // Made under diff.noprefix, a patch names the same path twice. With -p1 it would land a folder too high.
    const strip = /^diff --git (.+) \1$/m.test(mended) ? "-p0" : "-p1";
    let complaint = "";
    for (const input of [patch, mended]) {
      const applied = await repository.tryGit(["apply", "--cached", "--whitespace=nowarn", strip], {
        env,
        input,
      });
      if (applied.code === 0) return;
      complaint ||= applied.stderr;
    }
    throw new UsageError(
      `The patch does not apply to HEAD: ${complaint}`,
      'Make it against this commit, with "git diff HEAD --binary --no-color".',
    );
  });
}

/** Undoes what an editor, a mail client or PowerShell's `>` may have done to a patch in saving it. */
function normalizePatch(patch: Buffer): string {
  return (decodeText(patch) ?? "").replace(/\n?$/, "\n");
}

/** Git cannot add a nested repository that has no commit, so it is no part of any change. */
function isEmptyNestedRepository(complaint: string): boolean {
  return /does not have a commit checked out|unable to index file '.*\/'/.test(complaint);
}

type PrivateIndex = Environment & { GIT_INDEX_FILE: string };

async function treeOfPrivateIndex(
  repository: Repository,
  fill: (env: PrivateIndex) => Promise<void>,
): Promise<TreeId> {
  await pruneDaily(repository.objectDirectories[0]);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofmark-index-"));
  try {
    const env = { GIT_INDEX_FILE: path.join(folder, "index") };
    await fill(env);
    return await repository.gitText(["write-tree"], { env });
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function copyIndex(repository: Repository, env: PrivateIndex): void {
  const original = tryRead(() => fs.statSync(repository.indexFile));
  if (!original) return;
  fs.copyFileSync(repository.indexFile, env.GIT_INDEX_FILE);
  // Git rereads files that are as new as the index. A fresher copy would hide an edit made in the same instant.
  fs.utimesSync(env.GIT_INDEX_FILE, original.atime, Math.floor(original.mtimeMs / 1000));
}

async function refuseConflicts(repository: Repository): Promise<void> {
  const env = { GIT_INDEX_FILE: repository.indexFile };
  const unmerged = splitNul(await repository.git(["ls-files", "--unmerged", "-z"], { env }));
  if (unmerged.length === 0) return;
  const paths = new Set(unmerged.map((entry) => entry.slice(entry.indexOf("\t") + 1)));
  throw new UsageError(
    `There are unresolved conflicts in ${listSome([...paths])}.`,
    'Resolve them and "git add" each file, or abort the merge or rebase.',
  );
}
