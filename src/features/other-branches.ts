import { UsageError } from "../core/errors.ts";
import { quote } from "../core/shell.ts";
import { linesOf } from "../core/text.ts";
import { readBranchName } from "../platform/git/branch.ts";
import { splitNul } from "../platform/git/command.ts";
import { repoPath } from "./files.ts";
import type { FeatureProject } from "./project.ts";

/** A branch that has the file that was looked for. */
export interface BranchMatch {
  branch: string;
  remote: string | null;
  path: string;
  /** What the user runs to get there. */
  command: string;
}

const NEWEST_BRANCHES = [
  "for-each-ref",
  "--sort=-committerdate",
  "--format=%(refname)",
  "refs/heads",
  "refs/remotes",
];
const LIST_FILES = ["grep", "--no-color", "-lz", "-e", ""];
/** As git grep names a file: `refs/remotes/origin/topic:specs/a/PRD.md`. */
const HIT = /^refs\/(?:heads|remotes\/([^/]+))\/([^:]+):(.+)/s;

/** The other branches with a file that matches `glob` in the specs folder. A local one stands for its remote ones. */
export async function findBranchesWith(project: FeatureProject, glob: string): Promise<BranchMatch[]> {
  const { repository } = project;
  const refs = linesOf(await repository.gitText(NEWEST_BRANCHES));
  const others = refs.filter(
    (ref) => !ref.endsWith("/HEAD") && ref !== `refs/heads/${readBranchName(repository)}`,
  );
  if (others.length === 0) return [];
  const pathspec = `:(glob)${repoPath(project, `${project.specsDir}/${glob}`)}`;
  const { code, stdout, stderr } = await repository.tryGit([...LIST_FILES, ...others, "--", pathspec]);
  if (code > 1) {
    throw new UsageError(`Git could not search the branches: ${stderr}`, "Deal with that and run again.");
  }
  const found = splitNul(stdout).map((hit) => {
    const [, remote = null, branch = "", path = ""] = HIT.exec(hit) ?? [];
    return { branch, remote, path };
  });
  const local = new Set(found.filter(({ remote }) => !remote).map(({ branch }) => branch));
  return found
    .filter(({ branch, remote }) => !remote || !local.has(branch))
    .map((one) => ({ ...one, command: commandFor(one, refs) }));
}

export function switchArguments({ branch, remote }: Omit<BranchMatch, "command">): string[] {
  return remote ? ["--track", `${remote}/${branch}`] : [branch];
}

function commandFor(found: Omit<BranchMatch, "command">, refs: readonly string[]): string {
  const { branch, remote } = found;
  const isLocalBehind = remote && refs.includes(`refs/heads/${branch}`);
  return isLocalBehind
    ? `git switch ${quote(branch)} && git merge ${quote(`${remote}/${branch}`)}`
    : `git switch ${switchArguments(found).map(quote).join(" ")}`;
}
