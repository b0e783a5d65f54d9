import { Repository } from "../../src/platform/git/repository.ts";
import { openWorkspaces } from "../../src/workspace/index.ts";

export const treeOf = (project) => project.git("rev-parse", "HEAD^{tree}");

/** Lends `use` a copy of the project's last commit, or of `tree`. */
export async function lease(project, use, { tree = treeOf(project), purpose, ...settings } = {}) {
  const defaults = { include: [], memoryMb: 4096, secretNames: [], signal: new AbortController().signal };
  const workspaces = openWorkspaces(await Repository.open(project.root), { ...defaults, ...settings });
  await using workspace = await workspaces.acquire({ tree, purpose });
  return await use(workspace);
}

/** What a command prints in the workspace. Throws if it fails. */
export async function output(workspace, command, options = {}) {
  const { code, stdout, stderr } = await workspace.run(command, { timeoutMs: 60_000, ...options });
  if (code !== 0) throw new Error(`${command} failed: ${stderr}`);
  return stdout.trim();
}
