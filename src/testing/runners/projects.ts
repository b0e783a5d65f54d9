import { posix as path } from "node:path";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";

/** The paths whose last part is one of `names`. */
export async function findFilesNamed(tree: Tree, names: readonly string[]): Promise<string[]> {
  return [...(await tree.paths())].filter((file) => names.includes(path.basename(file)));
}

/** For each file that `isTest` matches, the nearest folder with one of `manifests`, or else `fallback`. */
export async function findProjectsWithTests(
  tree: Tree,
  manifests: readonly string[],
  isTest: RegExp,
  fallback?: string,
): Promise<string[]> {
  const projects = new Set((await findFilesNamed(tree, manifests)).map((file) => path.dirname(file)));
  const nearest = (dir: string): string | undefined => {
    if (projects.has(dir)) return dir;
    return dir === "." ? fallback : nearest(path.dirname(dir));
  };
  const tests = [...(await tree.paths())].filter((file) => isTest.test(file));
  return [...new Set(tests.flatMap((file) => nearest(path.dirname(file)) ?? []))];
}

/** Projects in these folders are other people's, or data for the real tests. */
export const NOT_OUR_PROJECT =
  /(^|\/)(node_modules|vendor|third[_-]party|site-packages|(__)?fixtures?(__)?|testdata|templates?)(\/|$)/;

/** The folders of `files`, less those that lie within another of them. */
export function outermost(files: readonly string[]): string[] {
  const dirs = [...new Set(files.map((file) => path.dirname(file)))];
  return dirs.filter((dir) => !dirs.some((other) => other !== dir && isWithin(other, dir)));
}
