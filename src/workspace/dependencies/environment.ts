import type { PathPair } from "../../platform/files.ts";
import type { UntrackedEntry } from "../ignored.ts";

/** A way to give a copy of the project its dependencies. */
export interface DependencyEnvironment {
  /** Environments with one id provide the same dependencies. The pool and every cache of test results key on it. */
  readonly id: string;
  /** Called after each checkout, so it should write only what differs. */
  provide(copy: DependencyTarget): Promise<ProvidedDependencies>;
}

/** A copy whose tracked files are in place. */
export interface DependencyTarget {
  project: PathPair;
  /** The dependency folders in the user's checkout that have a place in this tree. */
  installed: readonly UntrackedEntry[];
  /** Whether the tree has this file or folder, given from the project's root. */
  isTracked(file: string): boolean;
  /** The path of a folder that lies outside the copy and lasts as long as it does. */
  sideFolder(name: string): string;
}

export interface ProvidedDependencies {
  /** Each folder of dependencies, with what stands for it in the copy. */
  folders: PathPair[];
  /** Those of them that are Python's virtual environments. */
  virtualEnvironments: PathPair[];
}
