import { posix as path } from "node:path";
import type { Tree } from "../../platform/git/tree.ts";

const SCRIPTS = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"].map(
  (extension) => `*.${extension}`,
);
const RELATIVE_SPECIFIER = /["'](\.\.?\/[^"']*)["']/g;

/** The JavaScript and TypeScript files that name one of `files` by a relative path. */
export async function findImporters(files: readonly string[], tree: Tree): Promise<string[]> {
  const modules = new Set(files.map(moduleOf));
  const names = [...new Set([...modules].map((module) => path.basename(module)))];
  const words = names.filter((name) => name !== "." && !name.includes("\n"));
  const importers = (await tree.grep(words, SCRIPTS)).filter(({ file, text }) =>
    [...text.matchAll(RELATIVE_SPECIFIER)].some(([, specifier = ""]) =>
      modules.has(moduleOf(path.join(path.dirname(file), specifier))),
    ),
  );
  return [...new Set(importers.map(({ file }) => file))];
}

/** "a/b.ts", "a/b.js" and "a/b/index.ts" can all be what "a/b" means. */
function moduleOf(file: string): string {
  return file.replace(/(\.d)?\.([cm]?[jt]sx?|json)$/, "").replace(/\/(index)?$/, "");
}
