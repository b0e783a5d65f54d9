/// <reference lib="esnext.disposable" preserve="true" />
import type { TreeId } from "../core/change.ts";
import { UsageError } from "../core/errors.ts";
import type { Environment } from "../platform/process/environment.ts";
import type { Command, RunResult } from "../platform/process/run.ts";
import type { IgnoredCandidates, UntrackedEntry } from "./ignored.ts";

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
  /** Only on a confined view: the workspace itself, for a compiler that runs none of the code that it builds. */
  readonly unconfined?: Workspace;
  /** What was last checked out. */
  readonly tree: TreeId | undefined;
  /** Makes the copy hold exactly this tree again, touching only what differs. `ignoredFiles` stay as they were unless given. */
  checkout(tree: TreeId, ignoredFiles?: readonly string[]): Promise<void>;
  /** Keeps the ignored files that commands make, for as long as the same tree is checked out again. */
  keepBuilds(): void;
  /** Keeps the copy from being lent again, because it is in a state that a checkout would not mend. */
  retire(): void;
  /** Finds a program as a command run in `cwd` would: in `node_modules/.bin`, the project's virtual environment, then PATH. */
  which(name: string, cwd?: string): string | undefined;
  /** Runs a command in the copy, with a scrubbed environment, a deadline and the memory limit. */
  run(command: Command, options: WorkspaceRunOptions): Promise<RunResult>;
  /** The paths outside the tree that results from here depend on: programs found or run, dependency folders, included files. */
  inputs(): string[];
  /** The folders of installed packages in the copy, by their absolute paths. */
  packageFolders(): string[];
  /** The ignored files and folders that were brought, dependencies aside, from the root. */
  included(): readonly string[];
  /** The ignored files that the original has and the copy was not given. */
  missingIgnored(): IgnoredCandidates;
  /** Whether Python, since the last checkout, has found the project itself among its installed packages. */
  hasInstalledSnapshot(): boolean;
}

/** Where a copy's dependencies come from: the user's installation, with fresh installs in place of what does not fit. */
export interface DependencyEnvironment {
  /** Environments with one id provide the same dependencies. The pool and every cache of test results key on it. */
  readonly id: string;
  /** Why the dependencies may not be those that the tree declares, each with its remedy. */
  readonly gaps: readonly string[];
  /** Whether this part of the user's installation is left out. */
  replaces(entry: UntrackedEntry): boolean;
  /** What takes its place. Throws an InstallError. */
  install(): Promise<UntrackedEntry[]>;
}

/** The user's own installation, whatever a tree declares. */
export const USER_INSTALLATION: DependencyEnvironment = {
  id: "user",
  gaps: [],
  replaces: () => false,
  install: async () => [],
};

/** What is going to run: a suite, say. */
export interface DependencyUser {
  dir: string;
  /** Whether it runs code in the language of this file. */
  tests(path: string): boolean;
}

export interface InstallFailure {
  kind: "offline" | "stale-lock" | "no-such-package" | "other";
  /** The manifest, from the repository's root. */
  file: string;
  /** The end of what the package manager printed. */
  output: string;
}

export class InstallError extends UsageError {
  readonly failure: InstallFailure;

  constructor(cause: string, remedy: string, failure: InstallFailure) {
    super(cause, remedy);
    this.failure = failure;
  }
}

export interface WorkspaceRequest {
  tree: TreeId;
  /** The tree's own environment when absent. */
  environment?: DependencyEnvironment;
  /** Ignored files and folders to bring, as `missingIgnored` names them, besides those of `workspace.include`. */
  ignoredFiles?: readonly string[];
  /** What will be built there. A copy that has served the same purpose is preferred, since its caches fit. */
  purpose?: "suite" | "lint" | "calls" | "former-calls" | "other";
}

/** One version of a tool, as a project pins it. */
export interface ToolRelease {
  registry: "pypi" | "npm" | "go";
  name: string;
  version: string;
  /** Its plug-ins, each as the package manager takes it: "flake8-bugbear==24.2.6". */
  addOns: string[];
  /** The file that pins it, from the repository's root. */
  file: string;
}

/** The folders of an installed release, by their absolute paths. */
export interface InstalledTool {
  programs: string;
  packages?: string;
}

/** Lends out copies of a repository's trees. */
export interface Workspaces {
  /** The dependencies that a tree runs with. Those that the change leaves alone are checked only if `user` needs them. */
  environmentOf(tree: TreeId, user?: DependencyUser): Promise<DependencyEnvironment>;
  /** A copy that nobody else has until the caller disposes of it. When every copy is busy, it makes another. */
  acquire(request: WorkspaceRequest): Promise<Workspace>;
  /** Installs a tool apart from the project. Undefined if installing is switched off. Throws an InstallError. */
  installTool(release: ToolRelease): Promise<InstalledTool | undefined>;
}

export interface WorkspaceSettings {
  /** Globs, from the root, of the ignored files to copy too. */
  include: string[];
  /** False keeps to the user's installation, whatever a tree declares. */
  install?: boolean;
  /** The change under judgement. Dependencies that it edits must be exactly those of each side. */
  change?: { base: TreeId; tree: TreeId };
  memoryMb: number;
  /** Environment variables to hide, besides the usual model keys. */
  secretNames: string[];
  signal: AbortSignal;
  /** Hears of each path that joins the `inputs` of a workspace. */
  onInput?(file: string): void;
  progress?(doing: string): void;
}
