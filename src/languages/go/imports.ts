import { posix } from "node:path";
import { groupBy } from "../../core/lists.ts";
import type { Tree } from "../../platform/git/tree.ts";
import {
  captures,
  type ImportReader,
  type ImportResolver,
  readManifests,
  type ScannedImports,
  STARTS_PROGRAMS,
} from "../imports/reader.ts";

const IMPORTS = /^import\s*(\((?:\/\/.*|[^)/]|\/(?!\/))*\)|.*)/gm;

const isTest = (file: string): boolean => file.endsWith("_test.go");

function scan(text: string): ScannedImports {
  const names = captures(captures(text, IMPORTS).join("\n"), /["`]([^"`\s]+)["`]/g);
  const startsPrograms = names.some((name) => /^(os\/exec|plugin)$|\/testscript$/.test(name));
  return { names, doubt: startsPrograms ? STARTS_PROGRAMS : undefined };
}

/** A file sees all of its package, and a test the package's other tests too. */
async function prepare(files: readonly string[], tree: Tree): Promise<ImportResolver> {
  const sources = groupBy(
    files.filter((file) => !isTest(file)),
    posix.dirname,
  );
  const tests = groupBy(files.filter(isTest), posix.dirname);
  const modules = [...(await readManifests(tree, "go.mod"))].flatMap(([dir, text]) =>
    captures(text, /^module\s+"?([^\s"]+)/gm).map((name) => ({ dir, name })),
  );
  const foldersOf = (imported: string): string[] =>
    modules
      .filter(({ name }) => `${imported}/`.startsWith(`${name}/`))
      .map(({ dir, name }) => posix.join(dir, imported.slice(name.length)));
  return (file, names) => {
    const own = posix.dirname(file);
    const packages = [own, ...names.flatMap(foldersOf)].map((dir) => sources.get(dir));
    return { targets: [...packages, isTest(file) ? tests.get(own) : undefined].filter((found) => !!found) };
  };
}

export const goImports: ImportReader = { name: "go", reads: /\.go$/, scan, prepare };
