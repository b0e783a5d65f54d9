import { literal } from "./command.ts";
import type { Repository } from "./repository.ts";

/** The latest commits of HEAD that changed a file, newest first. */
export async function listCommitsTouching(
  repository: Repository,
  path: string,
  most: number,
): Promise<string[]> {
  const args = ["rev-list", "--no-merges", `--max-count=${most}`, "HEAD", "--", literal(path)];
  return (await repository.tryGit(args)).stdout.toString().split("\n").filter(Boolean);
}

/** The lines that a commit added to these files. None for a commit with no parent. */
export async function readLinesAddedBy(
  repository: Repository,
  commit: string,
  paths: readonly string[],
): Promise<string[]> {
  const args = [
    "diff-tree",
    "--patch",
    "--unified=0",
    "--output-indicator-new=>",
    commit,
    "--",
    ...paths.map(literal),
  ];
  const lines = (await repository.gitText(args)).split("\n");
  return lines.filter((line) => line.startsWith(">")).map((line) => line.slice(1));
}

export function readSubject(repository: Repository, commit: string): Promise<string> {
  return repository.gitText(["log", "--max-count=1", "--no-show-signature", "--format=%s", commit, "--"]);
}
