import type { Tree } from "../../platform/git/tree.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { UntrackedEntry } from "../ignored.ts";

/**
 * How the user's installation compares with what a tree declares. It is "exact" only if the package manager's own
 * record equals the lock file, and "plausible" if nothing that was checked speaks against it.
 */
export type InstallationMatch = "absent" | "stale" | "plausible" | "exact";

/** The dependencies that one call of a package manager installs. */
export interface DependencySet {
  /** Where the package manager runs, from the repository's root. */
  dir: string;
  /** The manifest, and then the lock file if there is one, from `dir`. */
  files: string[];
  /** All that decides what gets installed, apart from the lock file. A new version or test script is no part of it. */
  declarations: unknown;
  /** The lock file's text. */
  lock: string | undefined;
  /** What else an installation is made for, such as the interpreter. */
  toolchain: unknown;
  /** The package manager's command, as its user would type it. */
  command: string;
  /** The shell script that installs the set from nothing. */
  script: string;
  env?: Environment;
  /** The command that brings the lock file in line with the manifest. */
  relock?: string;
  compare(): InstallationMatch;
  /** Whether installing the set makes this file or folder. */
  owns(entry: Pick<UntrackedEntry, "kind" | "file">): boolean;
}

/** A language's way of declaring dependencies. To add one, write it and list it in `environment.ts`. */
export interface Ecosystem {
  /** The name of a file in the language, by which to ask a suite whether it runs that language. */
  sampleFile: string;
  /** The sets that a tree declares. `checkout` is where the user's installation lies. */
  find(tree: Tree, checkout: string): Promise<DependencySet[]>;
}

/** Manifests in these folders belong to other people's packages, or are data for tests. */
export const FOREIGN_MANIFEST = /(^|\/)(node_modules|vendor|site-packages|(__)?fixtures?(__)?|testdata)\//;
