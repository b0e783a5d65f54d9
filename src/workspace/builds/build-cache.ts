import path from "node:path";
import type { Workspace } from "../workspace.ts";

/** Where the project in `dir` keeps its builds between runs. */
export function buildCacheOf({ cache }: Pick<Workspace, "cache">, dir: string): string {
  return path.join(cache, "suites", `in-${dir.replaceAll("/", "+")}`);
}

/** Where Cargo builds the project in `dir`, for its tests and its linters alike. */
export function cargoTargetOf(workspace: Pick<Workspace, "cache">, dir: string): string {
  return path.join(buildCacheOf(workspace, dir), "cargo");
}
