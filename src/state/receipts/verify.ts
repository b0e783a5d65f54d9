import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { findCommit, findFirstParent, findMergeBase } from "../../platform/git/history.ts";
import { Repository } from "../../platform/git/repository.ts";
import { emptyTree, snapshotIndex } from "../../platform/git/snapshot.ts";
import { type Coverage, checkCoverage, type ReceiptQuery } from "./coverage.ts";
import { findChangedEntries } from "./environment.ts";
import type { TreeRange } from "./receipt.ts";

export interface VerifyOptions {
  cwd?: string;
  /** A commit. Defaults to what is staged or, when nothing is, HEAD. */
  revision?: string;
  /** Covers everything since the merge base with this revision, and not one commit. */
  since?: string;
}

interface VerifiedRange extends TreeRange {
  /** What was verified: "the staged change", "commit 1a2b3c4". */
  subject: string;
  commit?: string;
  /** How to earn the receipt. */
  remedy: string;
}

export type Verification = Coverage &
  VerifiedRange & {
    /** The programs and dependencies that are no longer as the latest receipt's run found them, if there are any. */
    changed?: string[];
  };

/** Whether the staged change, or a commit against its first parent, is covered by receipts. */
export async function verify({ cwd = ".", ...options }: VerifyOptions = {}): Promise<Verification> {
  const repository = await Repository.open(path.resolve(cwd));
  const { history, ...subject } = await resolveRange(repository, options);
  const coverage = await checkCoverage(repository, { ...subject, history });
  const receipts = coverage.covered ? coverage.chain : [];
  // A receipt for documentation ran no tests, so it leaves the question to the one before it.
  const latest = receipts.findLast(({ predicate }) => predicate.route === "code") ?? receipts.at(-1);
  const changed = findChangedEntries(repository.root, latest?.predicate.environment ?? []);
  return { ...subject, ...coverage, ...(changed.length > 0 && { changed }) };
}

async function resolveRange(
  repository: Repository,
  { revision, since }: VerifyOptions,
): Promise<VerifiedRange & ReceiptQuery> {
  const isStaged = revision === undefined && since === undefined;
  const [commit, staged] = await Promise.all([
    findCommit(repository, revision ?? "HEAD"),
    isStaged ? snapshotIndex(repository) : undefined,
  ]);
  if (staged && staged !== commit?.tree) {
    const base = commit?.tree ?? (await emptyTree(repository));
    return { subject: "the staged change", base, tree: staged, remedy: "proofmark run --staged" };
  }
  if (!commit) {
    throw new UsageError(
      `"${revision ?? "HEAD"}" is not a commit in this repository.`,
      'Check the name against "git log", or fetch it first.',
    );
  }
  const base = await (since === undefined
    ? findFirstParent(repository, commit)
    : findMergeBase(repository, since, commit));
  const name = `commit ${commit.id.slice(0, 7)}`;
  const run = `proofmark run ${base ? `--base ${since ?? base.id.slice(0, 7)}` : "--full"}`;
  return {
    subject: since === undefined ? name : `the range from ${since} to ${name}`,
    commit: commit.id,
    base: base?.tree ?? (await emptyTree(repository)),
    tree: commit.tree,
    history: base?.id,
    remedy: (revision ?? "HEAD") === "HEAD" ? run : `${run}, with ${name} checked out`,
  };
}
