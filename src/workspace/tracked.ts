import fs from "node:fs";
import path from "node:path";
import { digest } from "../core/hash.ts";
import { ensureFolder, type PathPair, parentsOf, remove, tryRead } from "../platform/files.ts";
import { splitNul } from "../platform/git/command.ts";
import type { Repository } from "../platform/git/repository.ts";

/** The user's settings that would leave files out, hide a change to one, or reach into their submodules. */
const FULL_CHECKOUT = [
  "core.sparseCheckout=false",
  "index.sparse=false",
  "core.fsmonitor=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.checkStat=default",
  "core.trustctime=true",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

/** A fixed author and date give the same tree the same commit in every copy. */
const SIGNATURE = "Proofmark <proofmark@localhost> 946684800 +0000";

export interface TreeContents {
  /** The tracked files and the folders that hold them. */
  paths: Set<string>;
  submodules: { folder: string; commit: string }[];
}

/**
 * The tracked files of the repository, or of one submodule, in a copy. Git works on them with the user's objects,
 * filters and ignore rules, and with an index of ours.
 */
export class TrackedFiles {
  readonly #repository: Repository;
  readonly #folder: PathPair;
  readonly #gitDir: string;
  readonly #index: string;

  constructor(repository: Repository, folder: PathPair, indexes: string) {
    this.#repository = repository;
    this.#folder = folder;
    this.#gitDir =
      folder.original === repository.root ? repository.gitDir : path.join(folder.original, ".git");
    this.#index = path.join(indexes, digest(folder.original));
  }

  /** The tree of a commit; undefined if the commit has not been fetched. */
  treeOf(commit: string): Promise<string | undefined> {
    return this.#git(["rev-parse", "--verify", `${commit}^{tree}`]).then(
      (output) => output.toString().trim(),
      () => undefined,
    );
  }

  /** Writes the files that differ from `tree`, and removes those that only the previous tree had. */
  async update(tree: string): Promise<TreeContents> {
    ensureFolder(this.#folder.copy);
    ensureFolder(path.dirname(this.#index));
    await this.#git(["read-tree", "--reset", "-u", tree]);
    const [listing] = await Promise.all([
      this.#git(["ls-files", "-z", "--stage"]),
      this.#makeRepository(tree),
    ]);
    return readContents(splitNul(listing));
  }

  /** Removes what tools left in the copy, apart from `spared` and ignored files. Python's bytecode always goes. */
  async clean(spared: readonly string[]): Promise<void> {
    const exclusions = spared.map((file) => `--exclude=/${file.replace(/[\\*?[ ]/g, "\\$&")}`);
    await this.#git([
      "clean",
      "-ffdq",
      "--exclude=!__pycache__",
      "--exclude=!**/__pycache__/*",
      ...exclusions,
    ]);
  }

  /** The original's ignored files and folders; a folder ends in `/`. Git takes `alsoIgnored` as further patterns. */
  async ignoredInOriginal(alsoIgnored: readonly string[]): Promise<string[]> {
    const { original } = this.#folder;
    const patterns = alsoIgnored.map((pattern) => `--exclude=${pattern}`);
    const query = [
      "ls-files",
      "-z",
      "--others",
      "--ignored",
      "--exclude-standard",
      "--directory",
      ...patterns,
    ];
    const env = { GIT_DIR: this.#gitDir, GIT_WORK_TREE: original };
    return splitNul(await this.#repository.git(["-C", original, ...query], { env }));
  }

  /** Gives the copy a repository of its own, whose one commit is `tree`. It borrows the user's objects to read. */
  async #makeRepository(tree: string): Promise<void> {
    const own = path.join(this.#folder.copy, ".git");
    const found = await this.#git(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
    const common = found.toString().replace(/\n$/, "");
    const write = (name: string, content: string | Buffer): void => {
      fs.mkdirSync(path.dirname(path.join(own, name)), { recursive: true });
      fs.writeFileSync(path.join(own, name), content);
    };
    remove(own);
    write("HEAD", "ref: refs/heads/main\n");
    write("config", configurationFor(tree));
    const isSubmodule = this.#gitDir !== this.#repository.gitDir;
    const objects = isSubmodule ? [path.join(common, "objects")] : this.#repository.objectDirectories;
    write("objects/info/alternates", `${objects.join("\n")}\n`);
    write("info/exclude", tryRead(() => fs.readFileSync(path.join(common, "info/exclude"))) ?? "");
    // Git trusts file times only up to the index's own.
    fs.cpSync(this.#index, path.join(own, "index"), { preserveTimestamps: true });
    const commit = await this.#repository.git(["hash-object", "-t", "commit", "-w", "--stdin"], {
      env: { GIT_DIR: this.#gitDir, GIT_OBJECT_DIRECTORY: path.join(own, "objects") },
      input: `tree ${tree}\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\nThe tree under test\n`,
    });
    write("refs/heads/main", commit);
  }

  async #git(args: readonly string[]): Promise<Buffer> {
    const { copy } = this.#folder;
    const { code, stdout, stderr } = await this.#repository.tryGit(["-C", copy, ...FULL_CHECKOUT, ...args], {
      env: { GIT_DIR: this.#gitDir, GIT_WORK_TREE: copy, GIT_INDEX_FILE: this.#index },
    });
    if (code !== 0) throw new Error(`Could not copy the project to ${copy}: git ${args[0]} said: ${stderr}`);
    return stdout;
  }
}

function configurationFor(tree: string): string {
  const usesSha256 = tree.length === 64;
  const core = `[core]\n\trepositoryformatversion = ${usesSha256 ? 1 : 0}\n\tbare = false\n`;
  return usesSha256 ? `${core}[extensions]\n\tobjectformat = sha256\n` : core;
}

function readContents(indexEntries: readonly string[]): TreeContents {
  const contents: TreeContents = { paths: new Set(), submodules: [] };
  for (const entry of indexEntries) {
    const file = entry.slice(entry.indexOf("\t") + 1);
    const [mode, commit = ""] = entry.split(" ", 2);
    if (mode === "160000") contents.submodules.push({ folder: file, commit });
    contents.paths.add(file);
    if (contents.paths.has(path.dirname(file))) continue;
    for (const parent of parentsOf(file)) contents.paths.add(parent);
  }
  return contents;
}
