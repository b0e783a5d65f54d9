import type { Repository } from "../platform/git/repository.ts";
import type { EnvironmentChooser } from "./dependencies/environment.ts";
import type { WorkspaceSettings, Workspaces } from "./workspace.ts";

/** The workspaces of a repository. Their code loads on first use, since a scan needs none. */
export function openWorkspaces(repository: Repository, settings: WorkspaceSettings): Workspaces {
  let chooser: EnvironmentChooser | undefined;
  const environmentOf: Workspaces["environmentOf"] = async (tree, user) => {
    const { EnvironmentChooser } = await import("./dependencies/environment.ts");
    chooser ??= new EnvironmentChooser(repository, settings);
    return chooser.choose(tree, user);
  };
  return {
    environmentOf,
    async acquire({ tree, environment, ignoredFiles = [], purpose = "other" }) {
      const { acquireWorkspace } = await import("./pool.ts");
      const request = {
        tree,
        environment: environment ?? (await environmentOf(tree)),
        ignoredFiles,
        purpose,
      };
      return acquireWorkspace(repository, request, settings);
    },
    async installTool(release) {
      if (settings.install === false) return undefined;
      return (await import("./dependencies/tools.ts")).installTool(release, repository, settings);
    },
  };
}
