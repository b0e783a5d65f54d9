import type { ImportTarget, ResolvedImports } from "./reader.ts";

/** Which files of a tree load which. It may hold an edge too many; where it may lack one, it has a doubt. */
export class ImportGraph {
  readonly #imports = new Map<ImportTarget, readonly ImportTarget[]>();
  readonly #importers = new Map<ImportTarget, ImportTarget[]>();
  readonly #doubts = new Map<string, string>();

  constructor(links: ReadonlyMap<string, ResolvedImports>) {
    for (const [file, { targets, doubt }] of links) {
      if (doubt) this.#doubts.set(file, doubt);
      this.#connect(file, targets);
    }
  }

  /** Whether this is code whose imports were read. */
  has(file: string): boolean {
    return this.#imports.has(file);
  }

  importsOf(file: string): string[] {
    return neighbours(file, this.#imports);
  }

  /** The files of the packages that this file imports whole. It need not load all of them. */
  packageFilesOf(file: string): string[] {
    return (this.#imports.get(file) ?? []).flatMap((target) => (isFile(target) ? [] : target));
  }

  importersOf(file: string): string[] {
    return neighbours(file, this.#importers);
  }

  /** These files and all that they load, directly or not, nearest first. */
  dependenciesOf(files: Iterable<string>): Set<string> {
    return closure(files, this.#imports);
  }

  /** These files and all that are known to load them, directly or not, nearest first. */
  dependentsOf(files: Iterable<string>): Set<string> {
    return closure(files, this.#importers);
  }

  /** The known dependents, then the files that may load anything and their dependents. No other file imports these. */
  possibleDependentsOf(files: Iterable<string>): Set<string> {
    return new Set([...this.dependentsOf(files), ...this.dependentsOf(this.#doubts.keys())]);
  }

  /** Why this file may load more than is known, to follow its name. */
  whyIncomplete(file: string): string | undefined {
    return this.#doubts.get(file);
  }

  #connect(source: ImportTarget, targets: readonly ImportTarget[]): void {
    this.#imports.set(source, targets);
    for (const target of new Set(targets)) {
      if (typeof target !== "string" && !this.#imports.has(target)) this.#connect(target, target);
      const importers = this.#importers.get(target) ?? [];
      importers.push(source);
      this.#importers.set(target, importers);
    }
  }
}

type Edges = ReadonlyMap<ImportTarget, readonly ImportTarget[]>;

const isFile = (target: ImportTarget): target is string => typeof target === "string";

function neighbours(file: string, edges: Edges): string[] {
  const near = (edges.get(file) ?? []).flatMap((next) => (isFile(next) ? [next] : (edges.get(next) ?? [])));
  return [...new Set(near.filter(isFile))].filter((other) => other !== file);
}

function closure(files: Iterable<string>, edges: Edges): Set<string> {
  const reached = new Set<ImportTarget>(files);
  for (const target of reached) {
    for (const next of edges.get(target) ?? []) reached.add(next);
  }
  return new Set([...reached].filter(isFile));
}
