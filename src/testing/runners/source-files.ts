import fs from "node:fs";
import path from "node:path";
import { textOf, tryRead } from "../../platform/files.ts";
import { escapePattern } from "../../projects/shell-words.ts";

export interface TestLocation {
  file: string;
  line?: number;
}

/** The files on disk in which to look for tests whose report does not say where they are. Each is read once. */
export class SourceFiles {
  readonly #texts = new Map<string, string | undefined>();
  readonly #listings = new Map<string, string[]>();
  readonly #found = new Map<string, TestLocation | undefined>();

  /** What `find` gave the first time that it was asked under this key. */
  once(key: string, find: () => TestLocation | undefined): TestLocation | undefined {
    if (!this.#found.has(key)) this.#found.set(key, find());
    return this.#found.get(key);
  }

  read(file: string): string | undefined {
    if (!this.#texts.has(file)) this.#texts.set(file, textOf(file));
    return this.#texts.get(file);
  }

  /** What lies directly in a folder, as whole paths. */
  list(dir: string): string[] {
    const names = this.#listings.get(dir) ?? tryRead(() => fs.readdirSync(dir)) ?? [];
    this.#listings.set(dir, names);
    return names.map((name) => path.join(dir, name));
  }

  /** The nearest file of this name, in `dir` or above. */
  above(dir: string, name: string): string | undefined {
    const file = path.join(dir, name);
    if (this.read(file) !== undefined) return file;
    return dir === path.dirname(dir) ? undefined : this.above(path.dirname(dir), name);
  }

  /** The first place among `files` where a name is declared, after a word that the pattern `keyword` matches. */
  declaration(files: readonly string[], keyword: string, name: string): TestLocation | undefined {
    const pattern = new RegExp(`\\b(?:${keyword}) +\`?${escapePattern(name)}(?!\\w)`);
    for (const file of files) {
      const text = this.read(file) ?? "";
      const at = text.search(pattern);
      if (at >= 0) return { file, line: text.slice(0, at).split("\n").length };
    }
    return undefined;
  }
}
