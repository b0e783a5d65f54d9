import { Repository } from "../../src/platform/git/repository.ts";
import { Tree } from "../../src/platform/git/tree.ts";
import { openWorkspaces } from "../../src/workspace/index.ts";
import { testWith } from "./tools.js";

export const SANDBOX = process.platform === "darwin" ? "sandbox-exec" : "bwrap";
export const testConfined = testWith(SANDBOX);

/** What probes need to run on a project's last commit. */
export async function probeContext(repo, include = []) {
  const repository = await Repository.open(repo.root);
  const settings = { include, memoryMb: 2048, secretNames: [], signal: new AbortController().signal };
  return {
    repository,
    head: new Tree(repository, repo.git("rev-parse", "HEAD^{tree}")),
    workspaces: openWorkspaces(repository, settings),
  };
}
