import type { TreeId } from "../../core/change.ts";
import { decodeText } from "../encoding.ts";
import { listTree } from "./entries.ts";
import type { Repository } from "./repository.ts";

export interface GrepMatch {
  file: string;
  line: number;
  text: string;
}

export const GREP_FLAGS = ["-z", "-n", "-I", "-F", "--no-color", "--no-column", "--no-recurse-submodules"];

/** Read-only access to the files of one git tree. */
export class Tree {
  readonly id: TreeId;
  readonly #repository: Repository;
  readonly #texts = new Map<string, string | undefined>();
  readonly #binaries = new Set<string>();
  #paths: Promise<ReadonlySet<string>> | undefined;

  constructor(repository: Repository, id: TreeId) {
    this.#repository = repository;
    this.id = id;
  }

  /** Every path in the tree. The cost grows with the repository, so a scan should do without. */
  paths(): Promise<ReadonlySet<string>> {
    this.#paths ??= listTree(this.#repository, this.id).then((all) => new Set(all.map(({ path }) => path)));
    return this.#paths;
  }

  /** A file's decoded text; undefined if it is missing or binary. */
  async read(path: string): Promise<string | undefined> {
    return (await this.readAll([path])).get(path);
  }

  /** The texts of those of `paths` that are text files here. */
  async readAll(paths: Iterable<string>): Promise<Map<string, string>> {
    const wanted = [...new Set(paths)].filter(isPlainPath);
    const unread = wanted.filter((path) => !this.#texts.has(path));
    const contents = await this.#repository.readBlobs(unread.map((path) => `${this.id}:${path}`));
    for (const [index, path] of unread.entries()) {
      const bytes = contents[index];
      const text = bytes && decodeText(bytes);
      this.#texts.set(path, text);
      if (bytes && text === undefined) this.#binaries.add(path);
    }
    const found = new Map<string, string>();
    for (const path of wanted) {
      const text = this.#texts.get(path);
      if (text !== undefined) found.set(path, text);
    }
    return found;
  }

  /** Whether a path is here as a binary file, which `read` does not tell from a missing one. */
  async isBinary(path: string): Promise<boolean> {
    await this.read(path);
    return this.#binaries.has(path);
  }

  /** The lines that hold any of `words` as a whole word, in files that match git's `pathspecs`. */
  grep(words: readonly string[], pathspecs: readonly string[] = []): Promise<GrepMatch[]> {
    return this.#grep(words, ["-w"], pathspecs);
  }

  /** The lines that hold any of `pieces`, be it in the middle of a word. */
  grepWithinWords(pieces: readonly string[]): Promise<GrepMatch[]> {
    return this.#grep(pieces, [], []);
  }

  async #grep(words: readonly string[], flags: string[], pathspecs: readonly string[]): Promise<GrepMatch[]> {
    if (words.length === 0) return [];
    const args = ["grep", ...GREP_FLAGS, ...flags, "-f", "-", this.id, "--", ...pathspecs];
    const { code, stdout, stderr } = await this.#repository.tryGit(args, { input: words.join("\n") });
    if (code > 1) throw new Error(`git grep failed: ${stderr}`);
    return [...stdout.toString().matchAll(/[0-9a-f]+:([^\0]+)\0(\d+)\0([^\n]*)\n/g)].map(
      ([, file = "", line, text = ""]) => ({ file, line: Number(line), text }),
    );
  }
}

/** `cat-file --batch` takes a name per line, and stops at a path that leads out of the tree. */
function isPlainPath(path: string): boolean {
  return !/[\n\0]|\r$|(^|\/)\.\.?(\/|$)/.test(path);
}
