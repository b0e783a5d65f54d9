import { posix as path } from "node:path";
import type { Tree } from "../../platform/git/tree.ts";

export const C = "*.c";
export const CPP = "*.{cc,cpp,cxx}";
export const HEADERS = "*.{h,hh,hpp,hxx,inl,ipp}";

const HEADER = /\.(h|hh|hpp|hxx|inl|ipp)$/;
const INCLUDE = /^\s*#\s*include\s*["<](?:\.\.?\/)*([^">]+)/;
const SEARCHED = ["*.c", "*.cc", "*.[ch]pp", "*.[ch]xx", "*.h", "*.hh", "*.inl", "*.ipp"];

/** A header seldom compiles alone, so it is checked through the files that include it. */
export function isCompiled(file: string): boolean {
  return !HEADER.test(file);
}

/** The files that include a touched header, directly or through other headers. */
export async function findIncluders(touched: readonly string[], tree: Tree): Promise<string[]> {
  const found = new Set<string>();
  let headers = touched.filter((file) => HEADER.test(file) && !file.includes("\n"));
  while (headers.length > 0) {
    const names = headers.map((header) => path.basename(header));
    const includers = (await tree.grep(names, SEARCHED))
      .filter(({ file, text }) => !found.has(file) && includesAny(text, headers))
      .map(({ file }) => file);
    for (const file of includers) found.add(file);
    headers = includers.filter((file) => HEADER.test(file));
  }
  return [...found];
}

function includesAny(line: string, headers: readonly string[]): boolean {
  const name = INCLUDE.exec(line)?.[1];
  return name !== undefined && headers.some((header) => `/${header}`.endsWith(`/${name}`));
}
