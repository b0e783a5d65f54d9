import { linesOf } from "../../core/text.ts";
import { type Commit, findCommit, findDefaultBranch } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";

/** One line of what git tells a pre-push hook. */
export interface RefUpdate {
  local: string;
  ref: string;
  remote: string;
}

export interface OutgoingCommits {
  /** The commits that the remote does not have, oldest first. */
  unseen: string[];
  /** Accepted commits that the tip builds on, the nearest in content first. None where the history is all new. */
  bases: Commit[];
}

/** Parses a pre-push hook's input. Deletions and notes carry no code, and are left out. */
export function parseUpdates(input: string): RefUpdate[] {
  return input.split("\n").flatMap((line) => {
    // The first field is as the user typed it, and may hold spaces.
    const [local, ref, remote] = line.trim().split(" ").slice(-3);
    if (!local || !ref || !remote || /^0+$/.test(local) || ref.startsWith("refs/notes/")) return [];
    return [{ local, ref, remote }];
  });
}

export async function findOutgoingCommits(
  repository: Repository,
  remoteName: string,
  update: RefUpdate,
  tip: Commit,
): Promise<OutgoingCommits> {
  // It is unknown for a new ref, and when someone else has pushed since the last fetch.
  const before = await findCommit(repository, update.remote);
  const fetched = await readGitLines(repository, "for-each-ref", "--count=1", `refs/remotes/${remoteName}/`);
  const known = [
    fetched.length > 0 ? `--remotes=${remoteName}` : "--remotes",
    ...(before ? [before.id] : []),
  ];
  const unseen = await readGitLines(repository, "rev-list", "--reverse", tip.id, "--not", ...known, "--");

  const trunk = await findDefaultBranch(repository).catch(() => undefined);
  // What a rebase or a merge brought in from the remote's default branch is not this push's work.
  const upstream = trunk && (await findCommit(repository, `refs/remotes/${trunk}`));
  const accepted = before ? [before.id, ...(upstream ? [upstream.id] : [])] : known;
  let edge = await findBoundary(repository, tip, accepted);
  if (edge.length === 0 && trunk)
    edge = (await findBoundary(repository, tip, [trunk])).filter((id) => id !== tip.id);
  if (edge.length > 1) edge = await readGitLines(repository, "merge-base", "--independent", ...edge);
  return { unseen, bases: await sortByDistance(repository, tip, edge) };
}

/** The commits at which the tip's history enters that of `accepted`: the tip itself, if it is part of that. */
async function findBoundary(
  repository: Repository,
  tip: Commit,
  accepted: readonly string[],
): Promise<string[]> {
  const listed = await readGitLines(repository, "rev-list", "--boundary", tip.id, "--not", ...accepted, "--");
  if (listed.length === 0) return [tip.id];
  return listed.filter((id) => id.startsWith("-")).map((id) => id.slice(1));
}

/** Sorts commits by how many of their files differ from the tip's, the fewest first. */
async function sortByDistance(
  repository: Repository,
  tip: Commit,
  ids: readonly string[],
): Promise<Commit[]> {
  const measured = await Promise.all(
    ids.map(async (id) => ({
      base: await findCommit(repository, id),
      distance: (await readGitLines(repository, "diff-tree", "-r", "--name-only", id, tip.id)).length,
    })),
  );
  return measured.sort((a, b) => a.distance - b.distance).flatMap(({ base }) => base ?? []);
}

async function readGitLines(repository: Repository, ...args: string[]): Promise<string[]> {
  return linesOf(await repository.gitText(args));
}
