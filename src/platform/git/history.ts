import fs from "node:fs/promises";
import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import { linesOf } from "../../core/text.ts";
import type { Repository } from "./repository.ts";

export interface Commit {
  id: string;
  tree: TreeId;
}

const USUAL_DEFAULT_BRANCHES = ["main", "master", "trunk", "develop"];
const FETCH_MORE = 'Fetch more history with "git fetch --unshallow" (in GitHub Actions, set fetch-depth: 0)';

/** The commit that a revision names, or undefined. */
export async function findCommit(repository: Repository, revision: string): Promise<Commit | undefined> {
  if (/[\r\n]/.test(revision)) return undefined;
  // On stdin, a revision that starts with a dash cannot be taken for an option.
  const answer = await repository.gitText(["cat-file", "--batch"], { input: `${revision}^{commit}\n` });
  const [, id, tree] = /^([0-9a-f]+) commit \d+\ntree ([0-9a-f]+)/.exec(answer) ?? [];
  return id && tree ? { id, tree } : undefined;
}

/** Undefined for a root commit. */
export async function findFirstParent(repository: Repository, commit: Commit): Promise<Commit | undefined> {
  const parent = await findCommit(repository, `${commit.id}^`);
  if (parent || !/^tree \w+\nparent /.test(await repository.gitText(["cat-file", "commit", commit.id])))
    return parent;
  throw new UsageError(
    `This shallow clone does not have the parent of ${commit.id.slice(0, 7)}.`,
    `${FETCH_MORE}.`,
  );
}

/** The commits being merged into HEAD; none outside a merge. */
export async function readMergeHeads(repository: Repository): Promise<Commit[]> {
  const listed = await fs.readFile(path.join(repository.gitDir, "MERGE_HEAD"), "utf8").catch(() => "");
  const ids = listed.split("\n").filter(Boolean);
  const commits = await Promise.all(ids.map((id) => findCommit(repository, id)));
  return commits.filter((commit) => commit !== undefined);
}

export async function findMergeBase(repository: Repository, revision: string, head: Commit): Promise<Commit> {
  const other = await findCommit(repository, revision);
  const found = other && (await repository.tryGit(["merge-base", other.id, head.id]));
  const base = found?.code === 0 ? await findCommit(repository, found.stdout.toString().trim()) : undefined;
  if (base) return base;

  if (await isShallow(repository)) {
    const missing = other ? `the commit that HEAD shares with "${revision}"` : `"${revision}"`;
    throw new UsageError(
      `This shallow clone does not have ${missing}.`,
      `${FETCH_MORE}, and that branch too.`,
    );
  }
  if (other) {
    throw new UsageError(`"${revision}" shares no history with HEAD.`, "Name another base, or use --full.");
  }
  throw new UsageError(
    `"${revision}" is not a branch, tag or commit in this repository.`,
    'Check the name against "git branch --all", or fetch it first.',
  );
}

/** The branch that work is merged into, on the remote where there is one: "origin/main". */
export async function findDefaultBranch(repository: Repository): Promise<string> {
  const listing = ["for-each-ref", "--format=%(refname) %(symref:short)", "refs/heads", "refs/remotes"];
  const lines = (await repository.gitText(listing)).split("\n").filter(Boolean);
  const refs = new Map(lines.map((line) => line.split(" ") as [string, string | undefined]));

  const remoteHeads = [...refs].filter(([name]) => name.endsWith("/HEAD")).map(([, target]) => target);
  const declared = refs.get("refs/remotes/origin/HEAD") || remoteHeads.find(Boolean);
  if (declared) return declared;
  const [only, ...others] = refs.keys();
  if (only?.startsWith("refs/heads/") && others.length === 0) return only.slice("refs/heads/".length);

  const preferred = (await repository.tryGit(["config", "init.defaultBranch"])).stdout.toString().trim();
  for (const name of [preferred, ...USUAL_DEFAULT_BRANCHES]) {
    if (refs.has(`refs/remotes/origin/${name}`)) return `origin/${name}`;
    if (refs.has(`refs/heads/${name}`)) return name;
  }

  if (await isShallow(repository)) {
    throw new UsageError(
      "This shallow clone does not have the default branch.",
      `${FETCH_MORE}, then name it with --base.`,
    );
  }
  throw new UsageError(
    "Cannot tell which branch is the default one.",
    "Name it with --base, as in --base origin/main.",
  );
}

/** The latest commit that HEAD shares with the default branch. Undefined where git cannot tell. */
export async function findForkPoint(
  repository: Repository,
): Promise<(Commit & { trunk: string }) | undefined> {
  try {
    const [trunk, head] = await Promise.all([findDefaultBranch(repository), findCommit(repository, "HEAD")]);
    return head && { ...(await findMergeBase(repository, trunk, head)), trunk };
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** The messages of the latest commits that lead from `base` to `head`, oldest first. */
export function readCommitMessages(repository: Repository, base: Commit, head: Commit): Promise<string> {
  const options = ["--reverse", "--no-merges", "--max-count=50", "--no-show-signature", "--encoding=UTF-8"];
  return repository.gitText(["log", ...options, "--format=%B", `${base.id}..${head.id}`, "--"]);
}

async function isShallow(repository: Repository): Promise<boolean> {
  return (await repository.gitText(["rev-parse", "--is-shallow-repository"])) === "true";
}

/** The tree of each commit that `revisions` select along first parents, newest first. None if git cannot list them. */
export async function listCommitTrees(repository: Repository, ...revisions: string[]): Promise<TreeId[]> {
  const listing = ["rev-list", "--first-parent", "--no-commit-header", "--format=%T"];
  return linesOf((await repository.tryGit([...listing, ...revisions, "--"])).stdout.toString());
}
