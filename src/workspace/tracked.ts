import path from "node:path";
import { digest } from "../core/hash.ts";
import { ensureFolder, type PathPair, parentsOf } from "../platform/files.ts";
import { splitNul } from "../platform/git/command.ts";
import { listTree, SUBMODULE_MODE, type TreeEntry } from "../platform/git/entries.ts";
import type { Repository } from "../platform/git/repository.ts";
import { copyHistory } from "./history.ts";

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

/** Tools' caches go by content, so they are safe to keep from one tree to the next. */
const CACHES = [".*cache", ".turbo", ".gradle"];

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
    const [entries] = await Promise.all([
      this.#gitDir === this.#repository.gitDir ? listTree(this.#repository, tree) : this.#listIndex(),
      copyHistory(this.#repository, {
        gitDir: this.#gitDir,
        copy: this.#folder.copy,
        index: this.#index,
        tree,
      }),
    ]);
    return readContents(entries);
  }

  /** A submodule's trees are not among the repository's objects. */
  async #listIndex(): Promise<TreeEntry[]> {
    return splitNul(await this.#git(["ls-files", "-z", "--stage"])).map((record) => {
      const [mode = "", blob = ""] = record.split(" ", 2);
      return { path: record.slice(record.indexOf("\t") + 1), mode, blob };
    });
  }

  /** Removes what commands left in the copy, apart from `spared`. Ignored files go too, as in a fresh clone, unless kept. */
  async clean(spared: readonly string[], keepsIgnored: boolean): Promise<void> {
    const kept = [...CACHES, ...spared.map((file) => `/${file.replace(/[\\*?[ ]/g, "\\$&")}`)];
    await this.#git([
      "clean",
      keepsIgnored ? "-ffdq" : "-ffdqx",
      ...kept.map((pattern) => `--exclude=${pattern}`),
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

  async #git(args: readonly string[]): Promise<Buffer> {
    const { copy } = this.#folder;
    const { code, stdout, stderr } = await this.#repository.tryGit(["-C", copy, ...FULL_CHECKOUT, ...args], {
      env: { GIT_DIR: this.#gitDir, GIT_WORK_TREE: copy, GIT_INDEX_FILE: this.#index },
    });
    if (code !== 0) throw new Error(`Could not copy the project to ${copy}: git ${args[0]} said: ${stderr}`);
    return stdout;
  }
}

function readContents(entries: readonly TreeEntry[]): TreeContents {
  const contents: TreeContents = { paths: new Set(), submodules: [] };
  for (const { path: file, mode, blob: commit } of entries) {
    if (mode === SUBMODULE_MODE) contents.submodules.push({ folder: file, commit });
    contents.paths.add(file);
    if (contents.paths.has(path.dirname(file))) continue;
    for (const parent of parentsOf(file)) contents.paths.add(parent);
  }
  return contents;
}
