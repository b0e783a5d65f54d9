import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { spawnGit } from "../../platform/git/command.ts";
import { Repository } from "../../platform/git/repository.ts";
import { environmentWithoutRepository } from "../../platform/process/environment.ts";
import type { EvalFiles, EvalSource } from "./cases.ts";

/** Where the repositories of labelled pull requests come from. */
export interface EvalRepoOptions {
  repos?: string;
  clone?: boolean;
}

/** Every case has the same author and date, so that its history tells a reviewer nothing. */
const ANONYMOUS = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Proofmark"],
    [`GIT_${role}_EMAIL`, "proofmark@example.invalid"],
    [`GIT_${role}_DATE`, "2000-01-01T00:00:00Z"],
  ]),
);

/** Makes `folder` a repository of two commits, the base and the change, unless it is one already. */
export async function checkOut(
  folder: string,
  source: EvalSource,
  origins: EvalRepoOptions = {},
): Promise<void> {
  if (fs.existsSync(folder)) return;
  const draft = `${folder}.draft`;
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft, { recursive: true });
  await spawnGit(["init", "--template=", "-b", "main"], { cwd: draft, env: environmentWithoutRepository() });
  const repository = (await Repository.open(draft)).direct;

  const [before, after] =
    source.kind === "files"
      ? [await writeTree(repository, source.before), await writeTree(repository, source.after)]
      : await fetchTrees(repository, source, origins);
  const commit = (...args: string[]): Promise<string> =>
    repository.gitText(["commit-tree", "--no-gpg-sign", ...args], { env: ANONYMOUS });
  const head = await commit(after, "-m", "Change", "-p", await commit(before, "-m", "Base"));
  await repository.git(["reset", "--hard", head], { env: ANONYMOUS });
  fs.renameSync(draft, folder);
}

async function writeTree(repository: Repository, files: EvalFiles): Promise<string> {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(repository.root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  await repository.git(["add", "--all", "--force"]);
  return repository.gitText(["write-tree"]);
}

/** Fetches the two commits alone: later history would hold the fixes. */
async function fetchTrees(
  repository: Repository,
  { repo, base, head }: Extract<EvalSource, { kind: "commits" }>,
  origins: EvalRepoOptions,
): Promise<[string, string]> {
  const origin = findRemote(repo, origins);
  const options = ["--depth=1", "--no-tags", "--no-write-fetch-head"];
  const { code, stderr } = await repository.tryGit(["fetch", ...options, origin, base, head]);
  if (code !== 0) {
    throw new UsageError(
      `Cannot fetch ${base} and ${head} from ${origin}: ${stderr}`,
      "Fetch the pull request's commits into that repository, or choose other cases with --case.",
    );
  }
  return [`${base}^{tree}`, `${head}^{tree}`];
}

function findRemote(repo: string, { repos, clone }: EvalRepoOptions): string {
  const folders =
    repos === undefined ? [] : [repo, path.basename(repo)].map((name) => path.resolve(repos, name));
  const found = folders.find((folder) => fs.existsSync(folder));
  if (found) return found;
  if (clone) return `https://github.com/${repo}.git`;
  throw new UsageError(
    `The repository ${repo} was not found.`,
    `Name a folder that holds ${repo} with --repos, or fetch it from GitHub with --clone.`,
  );
}
