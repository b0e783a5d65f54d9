import fs from "node:fs";
import path from "node:path";
import { decodeText } from "../../platform/encoding.ts";
import { splitNul } from "../../platform/git/command.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { GREP_FLAGS, type GrepMatch, Tree } from "../../platform/git/tree.ts";

/** The working tree, read in place: a snapshot would write objects, and `doctor` only looks. */
export class DiskTree extends Tree {
  readonly #repository: Repository;
  #paths: Promise<ReadonlySet<string>> | undefined;

  constructor(repository: Repository) {
    super(repository, "");
    this.#repository = repository;
  }

  override paths(): Promise<ReadonlySet<string>> {
    this.#paths ??= this.#repository
      .git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
      .then((listing) => new Set(splitNul(listing).filter((name) => isFile(this.#locate(name)))));
    return this.#paths;
  }

  override async readAll(paths: Iterable<string>): Promise<Map<string, string>> {
    const present = await this.paths();
    const texts = new Map<string, string>();
    for (const name of paths) {
      const text = present.has(name) ? decodeText(fs.readFileSync(this.#locate(name))) : undefined;
      if (text !== undefined) texts.set(name, text);
    }
    return texts;
  }

  override async grep(words: readonly string[], pathspecs: readonly string[] = []): Promise<GrepMatch[]> {
    if (words.length === 0) return [];
    const args = ["grep", ...GREP_FLAGS, "-w", "--untracked", "-f", "-", "--", ...pathspecs];
    const { code, stdout, stderr } = await this.#repository.tryGit(args, { input: words.join("\n") });
    if (code > 1) throw new Error(`git grep failed: ${stderr}`);
    return [...stdout.toString().matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/g)].map(
      ([, file = "", line, text = ""]) => ({ file, line: Number(line), text }),
    );
  }

  #locate(name: string): string {
    return path.join(this.#repository.root, name);
  }
}

function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.lstatSync(file).isFile();
}
