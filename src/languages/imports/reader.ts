import { posix } from "node:path";
import type { Tree } from "../../platform/git/tree.ts";

/** What one file's text says that it loads. It depends on nothing else, so it is remembered by blob. */
export interface ScannedImports {
  names: string[];
  /** Why it may load more, to follow the file's name: "starts other programs". */
  doubt?: string;
}

/** A file, or all the files of a package. A package is one shared array, which keeps the graph small. */
export type ImportTarget = string | readonly string[];

export interface ResolvedImports {
  targets: ImportTarget[];
  doubt?: string;
}

/** What a file is for, as `roleOf` says. It is passed in, because it depends on the records that hold the readers. */
export type RoleOf = (path: string) => string;

export type ImportResolver = (file: string, names: readonly string[]) => ResolvedImports;

/**
 * How one family of languages names other files. Texts are searched, not parsed: that is many times
 * faster, and an import in a comment only adds an edge too many.
 */
export interface ImportReader {
  name: string;
  reads: RegExp;
  scan(text: string): ScannedImports;
  /** `files` are those that it reads. */
  prepare(files: readonly string[], tree: Tree, roleOf: RoleOf): ImportResolver | Promise<ImportResolver>;
}

export const COMPUTES_IMPORTS = "loads code by a computed name";
export const STARTS_PROGRAMS = "starts other programs";
export const READS_FILES = "reads files";

/** The distinct first groups of a pattern's matches. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...new Set(Array.from(text.matchAll(pattern), ([, group = ""]) => group))];
}

/** The texts of the files with this name, by folder. */
export async function readManifests(tree: Tree, name: string): Promise<Map<string, string>> {
  const paths = [...(await tree.paths())].filter(
    (path) => posix.basename(path) === name && !path.includes("node_modules/"),
  );
  return new Map([...(await tree.readAll(paths))].map(([path, text]) => [posix.dirname(path), text]));
}
