import fs from "node:fs";
import path from "node:path";
import { messageOf, UsageError } from "../../core/errors.ts";
import { type Environment, environmentWithoutRepository } from "../process/environment.ts";
import { copiesOf, writableFolderOf } from "../state-paths.ts";
import { type GitOptions, type GitOutput, spawnGit } from "./command.ts";
import { ObjectReader } from "./object-reader.ts";
import { startGit } from "./start.ts";

export type GitCallOptions = Partial<Omit<GitOptions, "cwd">>;

export const OLDEST_GIT = "2.34";

/** Settings that would make our reads run the user's hooks, fail on line ends, write beside their index or diff a huge file. */
const PINNED_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.safecrlf=false",
  "core.splitIndex=false",
  "core.bigFileThreshold=32m",
  "gc.auto=0",
].flatMap((setting) => ["-c", setting]);

/** Variables that change how git reads a pathspec or writes a patch. */
const NEUTRAL_ENVIRONMENT: Environment = {
  GIT_DIFF_OPTS: undefined,
  GIT_EXTERNAL_DIFF: undefined,
  GIT_GLOB_PATHSPECS: undefined,
  GIT_NOGLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_OPTIONAL_LOCKS: "0",
};

interface RepositoryPaths {
  root: string;
  gitDir: string;
  commonDir: string;
  indexFile: string;
}

/**
 * One worktree of a git repository. The objects that git writes through it go to a store of Proofmark's own, so
 * nothing may point the user's index or refs at them: see `direct`.
 */
export class Repository {
  readonly root: string;
  /** This worktree's own git directory. */
  readonly gitDir: string;
  /** Where Proofmark keeps what all worktrees of the repository share. Reach its files through `state-paths.ts`. */
  readonly stateDir: string;
  /** The index that a commit made now would use; `git commit -a` points hooks at a temporary one. */
  readonly indexFile: string;
  readonly #paths: RepositoryPaths;
  #objectDirectories: [string, ...string[]] | undefined;
  /** Node reads each variable through a call into the system, which adds up over the calls of a run. */
  #inherited: Environment | undefined;
  readonly #objects = new ObjectReader(() =>
    startGit([...PINNED_SETTINGS, "cat-file", "--batch"], this.#optionsFor()),
  );

  private constructor(paths: RepositoryPaths) {
    this.#paths = paths;
    this.root = paths.root;
    this.gitDir = paths.gitDir;
    this.stateDir = path.join(paths.commonDir, "proofmark");
    this.indexFile = paths.indexFile;
  }

  /** The folders that between them hold every object of a judged tree: first the one written to, last the user's. */
  get objectDirectories(): [string, ...string[]] {
    this.#objectDirectories ??= openObjectDirectories(this.stateDir, this.#paths.commonDir);
    return this.#objectDirectories;
  }

  /**
   * The same repository with the user's objects alone, for whatever changes their index or refs, or may make no
   * folder. Git does not write an object that it can already read, so with ours in view it would leave their
   * history incomplete.
   */
  get direct(): Repository {
    const direct = new Repository(this.#paths);
    direct.#objectDirectories = [path.join(this.#paths.commonDir, "objects")];
    return direct;
  }

  /** Finds the repository as git would from `cwd`, honouring `GIT_DIR` and `GIT_INDEX_FILE`. */
  static async open(cwd: string): Promise<Repository> {
    const query = ["--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "index"];
    const ask = (env: Environment): Promise<GitOutput> =>
      spawnGit(["rev-parse", "--path-format=absolute", ...query], { cwd, env: { ...process.env, ...env } });
    // Git's trace starts with its version, which spares every run a process.
    const found = await ask({ GIT_TRACE2: "1", GIT_TRACE2_BRIEF: "1" });
    if (found.code !== 0) throw unopenable(cwd, (await ask({})).stderr);
    const version = /^version (\d+(\.\d+)+)/m.exec(found.stderr)?.[1];
    const [root, gitDir, commonDir, indexFile] = found.stdout.toString().split("\n");
    // A git too old to trace echoes the option that it does not know.
    if (!root || !gitDir || !commonDir || !indexFile || root.startsWith("--") || isTooOld(version)) {
      throw new UsageError(
        `${version ? `Git ${version}` : "This git"} is too old.`,
        `Install git ${OLDEST_GIT} or later.`,
      );
    }
    return new Repository({ root, gitDir, commonDir, indexFile });
  }

  /** Runs git at the root, and leaves a non-zero exit for the caller to judge. */
  async tryGit(args: readonly string[], options?: GitCallOptions): Promise<GitOutput> {
    return spawnGit([...PINNED_SETTINGS, ...args], this.#optionsFor(options));
  }

  /** The contents of blobs named by id or as `tree:path`. Undefined for a name that is no blob. */
  async readBlobs(names: readonly string[]): Promise<(Buffer | undefined)[]> {
    const objects = await this.#objects.read(names);
    return objects.map((object) => (object?.type === "blob" ? object.content : undefined));
  }

  /** The commit that HEAD is at, or undefined before the first. It starts no process beyond the one that reads blobs. */
  async readHead(): Promise<{ id: string; tree: string } | undefined> {
    const [commit] = await this.#objects.read(["HEAD^{commit}"]);
    const tree = commit && /^tree ([0-9a-f]+)/.exec(commit.content.toString())?.[1];
    return tree ? { id: commit.id, tree } : undefined;
  }

  /** Runs git at the root and returns what it printed. Throws if it fails. */
  async git(args: readonly string[], options?: GitCallOptions): Promise<Buffer> {
    const { code, stdout, stderr } = await this.tryGit(args, options);
    if (code !== 0) throw new Error(`git ${args[0]} failed: ${stderr || `exit code ${code}`}`);
    return stdout;
  }

  /** Like `git`, for commands that print a line or two. */
  async gitText(args: readonly string[], options?: GitCallOptions): Promise<string> {
    return (await this.git(args, options)).toString().trim();
  }

  #optionsFor({ env, ...options }: GitCallOptions = {}): GitOptions {
    const location = { GIT_DIR: this.gitDir, GIT_WORK_TREE: this.root };
    // A call that names another git directory, such as a submodule's, works with the objects of that one.
    const objects =
      (env?.GIT_DIR ?? this.gitDir) === this.gitDir ? objectVariables(this.objectDirectories) : {};
    this.#inherited ??= environmentWithoutRepository();
    return {
      cwd: this.root,
      env: { ...this.#inherited, ...NEUTRAL_ENVIRONMENT, ...location, ...objects, ...env },
      ...options,
    };
  }
}

function openObjectDirectories(stateDir: string, commonDir: string): [string, ...string[]] {
  const ours = path.join(stateDir, "objects");
  try {
    const written = writableFolderOf(ours);
    const others = copiesOf(ours).filter((copy) => copy !== written && fs.existsSync(copy));
    return [written, ...others, path.join(commonDir, "objects")];
  } catch (error) {
    throw new UsageError(
      `Proofmark has nowhere to write: ${messageOf(error)}.`,
      "Make the git directory writable, or set XDG_CACHE_HOME to a folder of your own outside the repository.",
    );
  }
}

function objectVariables([written, ...read]: readonly string[]): Environment {
  // The quotes let a path hold the delimiter.
  const quoted = read.map((folder) => `"${folder.replace(/["\\]/g, "\\$&")}"`);
  return { GIT_OBJECT_DIRECTORY: written, GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(path.delimiter) };
}

function isTooOld(version = OLDEST_GIT): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const [oldestMajor = 0, oldestMinor = 0] = OLDEST_GIT.split(".").map(Number);
  return (major - oldestMajor || minor - oldestMinor) < 0;
}

function unopenable(cwd: string, complaint: string): UsageError {
  if (complaint.includes("not a git repository")) {
    return new UsageError(
      `${cwd} is not in a git repository.`,
      'Run Proofmark inside one, or start one here with "git init".',
    );
  }
  if (complaint.includes("must be run in a work tree")) {
    return new UsageError(
      `${cwd} is in a git directory with no working tree.`,
      "Run Proofmark in a checkout.",
    );
  }
  return new UsageError(`Git cannot open the repository: ${complaint}`, 'Make "git status" work here first.');
}
