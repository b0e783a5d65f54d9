/** All of the disk that a confined command may see. */
export interface Confinement {
  /** The workspace's root, where the command starts. */
  root: string;
  /** The throwaway copy that stands in for `root`. */
  copy: string;
  /** A throwaway folder, for HOME and TMPDIR. */
  home: string;
  /** Folders of installed packages under `root` that `copy` lacks, and the folders in them that must be writable. */
  packages?: readonly string[];
  caches?: readonly string[];
  /** The system's programs and libraries. */
  system: readonly string[];
  /** The user's own folders, which are hidden even if they lie in the system's. */
  hidden: readonly string[];
  /** Toolchains and dependencies, which are readable even if they lie in a hidden folder. */
  readable: readonly string[];
}

/** An operating system's means of confining a command. */
export interface Sandbox {
  program: string;
  /** What to do when the program is missing, and when it is there but fails. */
  remedies: { missing: string; failing: string };
  system: readonly string[];
  /** Whether it can show one folder at another's path. If not, the copy must be moved there. */
  mounts: boolean;
  /** What goes between the program and the command. */
  argumentsFor(confinement: Confinement): string[];
}
