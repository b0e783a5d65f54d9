import { messageOf } from "../../core/errors.ts";
import { environmentWithoutRepository } from "../process/environment.ts";
import { type GitOutput, literal, spawnGit, splitNul } from "./command.ts";
import type { Repository } from "./repository.ts";

export interface ChangedPath {
  file: string;
  isUntracked: boolean;
}

/** The files at or under `paths` that are not as HEAD has them. Ignored ones are left out. */
export async function listChangedPaths(
  repository: Repository,
  paths: readonly string[],
): Promise<ChangedPath[]> {
  const listing = [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--",
    ...paths.map(literal),
  ];
  return splitNul(await repository.git(listing)).map((line) => ({
    file: line.slice(3),
    isUntracked: line.startsWith("??"),
  }));
}

/** Commits these files and no others, through the user's hooks. Whatever else was staged stays staged. */
export async function commitOnly(
  repository: Repository,
  files: readonly ChangedPath[],
  message: string,
): Promise<{ commit: string } | { complaint: string }> {
  const untracked = files.filter(({ isUntracked }) => isUntracked).map(({ file }) => literal(file));
  if (untracked.length > 0) {
    const added = await repository.direct.tryGit(["add", "--intent-to-add", "--", ...untracked]);
    if (added.code !== 0) return { complaint: added.stderr };
  }
  const paths = files.map(({ file }) => literal(file));
  const made = await runGitAsUser(repository, [
    "commit",
    "--quiet",
    "--only",
    "--message",
    message,
    "--",
    ...paths,
  ]).catch((error: unknown) => ({ code: 1, stdout: "", stderr: messageOf(error) }));
  if (made.code === 0) return { commit: await repository.gitText(["rev-parse", "HEAD"]) };
  if (untracked.length > 0) await repository.direct.tryGit(["rm", "--cached", "--quiet", "--", ...untracked]);
  return { complaint: made.stderr || made.stdout.toString().trim() || `exit code ${made.code}` };
}

/** Git as the user would run it. `Repository` turns hooks off, which is right only for reading. */
export function runGitAsUser({ root }: Repository, args: readonly string[]): Promise<GitOutput> {
  return spawnGit(args, { cwd: root, env: environmentWithoutRepository() });
}
