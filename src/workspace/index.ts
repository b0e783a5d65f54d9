import type { Repository } from "../platform/git/repository.ts";
import type { WorkspaceSettings, Workspaces } from "./workspace.ts";

/** The workspaces of a repository. Their code loads on first use, since a scan needs none. */
export function openWorkspaces(repository: Repository, settings: WorkspaceSettings): Workspaces {
  const environmentOf: Workspaces["environmentOf"] = async () =>
    (await import("./dependencies/linked.ts")).linked;
  return {
    environmentOf,
    async acquire({ tree, environment }) {
      const { acquireWorkspace } = await import("./pool.ts");
      const request = { tree, environment: environment ?? (await environmentOf(tree)) };
      return acquireWorkspace(repository, request, settings);
    },
  };
}
