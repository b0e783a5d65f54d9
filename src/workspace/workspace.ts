import type { TreeId } from "../core/change.ts";
import type { Environment } from "../platform/process/environment.ts";
import type { Command, RunResult } from "../platform/process/run.ts";
import type { DependencyEnvironment } from "./dependencies/environment.ts";

export interface WorkspaceRunOptions {
  /** Relative to the workspace's root. */
  cwd?: string;
  timeoutMs: number;
  /** Added to the workspace's environment; undefined removes a variable. */
  env?: Environment;
  input?: string;
}

/** A tree's files in a folder outside the repository, with its dependencies. Disposing of it gives it back to the pool. */
export interface Workspace extends AsyncDisposable {
  /** The copy's absolute path, with no symbolic link in it. */
  readonly root: string;
  /** An empty folder outside `root`, for reports and the like. */
  readonly scratch: string;
  /** A folder outside `root` that lasts as long as the copy, for build caches. Whoever writes there makes it. */
  readonly cache: string;
  /** Where its dependencies come from. It stays the same when another tree is checked out. */
  readonly environment: DependencyEnvironment;
  /** What was last checked out. */
  readonly tree: TreeId | undefined;
  /** Makes the copy hold exactly this tree again, touching only the files that differ. */
  checkout(tree: TreeId): Promise<void>;
  /** Keeps the copy from being lent again, because it is about to hold ignored files that would mislead the next user. */
  retire(): void;
  /** Finds a program as a command run in `cwd` would: in `node_modules/.bin`, the project's virtual environment, then PATH. */
  which(name: string, cwd?: string): string | undefined;
  /** Runs a command in the copy, with a scrubbed environment, a deadline and the memory limit. */
  run(command: Command, options: WorkspaceRunOptions): Promise<RunResult>;
  /** The paths outside the tree that results from here depend on: programs found or run, dependency folders, included files. */
  inputs(): string[];
  /** The files and folders that `workspace.include` brought, from the root. */
  included(): readonly string[];
  /** Ignored files, and folders (ending in `/`), that the original has and the copy lacks: candidates for `workspace.include`. */
  missingIgnored(): Promise<string[]>;
}

export interface WorkspaceRequest {
  tree: TreeId;
  /** The tree's own environment when absent. */
  environment?: DependencyEnvironment;
}

/** Lends out copies of a repository's trees. */
export interface Workspaces {
  /** The dependencies that a tree runs with. */
  environmentOf(tree: TreeId): Promise<DependencyEnvironment>;
  /** A copy that nobody else has until the caller disposes of it. When every copy is busy, it makes another. */
  acquire(request: WorkspaceRequest): Promise<Workspace>;
}

export interface WorkspaceSettings {
  /** Globs, from the root, of the ignored files to copy too. */
  include: string[];
  memoryMb: number;
  /** Environment variables to hide, besides the usual model keys. */
  secretNames: string[];
  signal: AbortSignal;
  /** Hears of each path that joins the `inputs` of a workspace. */
  onInput?(file: string): void;
}
