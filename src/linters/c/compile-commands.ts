import path from "node:path";
import { linesOf } from "../../core/text.ts";
import { entriesOf, textOf } from "../../platform/files.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { LintInvocation } from "../linter.ts";

/** How the project compiles a file. */
export interface CompileCommand {
  /** Unknown for compile_flags.txt, which serves any compiler. */
  compiler?: string;
  args: string[];
  /** What relative paths in `args` start from. */
  directory: string;
  /** Where the repository was when this was written, which may be on another machine. */
  root: string;
  /** The file has no entry, and this is a neighbour's. */
  isBorrowed?: boolean;
}

interface CompileDatabaseEntry {
  directory: string;
  file: string;
  arguments?: string[];
  command?: string;
}

const BUILD_FOLDER = /^(_?build|out$|cmake-build-)/;
const SHELL_WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/g;
const QUOTING = /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/g;

/** From the nearest compile_flags.txt or compile_commands.json. Git usually ignores the latter. */
export function findCompileCommand(
  file: string,
  { root, original }: LintInvocation,
): CompileCommand | undefined {
  for (const folder of foldersAbove(file)) {
    const flags = textOf(path.join(root, folder, "compile_flags.txt"));
    if (flags !== undefined) {
      const args = linesOf(flags).map((line) => line.trim());
      return { args, directory: path.join(original, folder), root: original };
    }
    for (const home of [folder, ...buildFoldersIn(original, folder)]) {
      const database = path.join(home, "compile_commands.json");
      const text = textOf(path.join(root, database)) ?? textOf(path.join(original, database));
      const found = lookUp(file, entriesIn(text, path.join(original, home)), original);
      if (found) return found;
    }
  }
  return undefined;
}

function buildFoldersIn(original: string, folder: string): string[] {
  const inside = (parent: string): string[] =>
    entriesOf(path.join(original, parent))
      .filter((entry) => !entry.isFile())
      .map(({ name }) => path.join(parent, name));
  const builds = inside(folder).filter((child) => BUILD_FOLDER.test(path.basename(child)));
  return [...builds, ...builds.flatMap(inside)];
}

function entriesIn(text: string | undefined, home: string): CompileDatabaseEntry[] {
  try {
    return (JSON.parse(text?.trim() ?? "[]") as CompileDatabaseEntry[]).map((entry) => {
      const directory = path.resolve(home, entry.directory);
      return { ...entry, directory, file: path.resolve(directory, entry.file) };
    });
  } catch {
    // A build that was interrupted leaves half a database, which is as good as none.
    return [];
  }
}

function lookUp(
  file: string,
  entries: readonly CompileDatabaseEntry[],
  original: string,
): CompileCommand | undefined {
  const isHere = entries.some((entry) => entry.file.startsWith(`${original}/`));
  const rootOf = (printed: string, relative: string): string | undefined => {
    if (isHere) return printed === path.join(original, relative) ? original : undefined;
    return printed.endsWith(`/${relative}`) ? printed.slice(0, -relative.length - 1) : undefined;
  };
  let borrowed: CompileCommand | undefined;
  for (const entry of entries) {
    const sibling = path.join(path.dirname(file), path.basename(entry.file));
    const root = path.extname(sibling) === path.extname(file) && rootOf(entry.file, sibling);
    if (!root) continue;
    const [compiler, ...args] = wordsOf(entry).filter((word) => !/(^|\/)s?ccache$/.test(word));
    const compilation = { compiler, args, directory: entry.directory, root };
    if (sibling === file) return compilation;
    borrowed ??= { ...compilation, isBorrowed: true };
  }
  return borrowed;
}

function wordsOf({ arguments: words, command = "" }: CompileDatabaseEntry): string[] {
  const unquote = (word: string): string =>
    word.replace(
      QUOTING,
      (_, escaped, double, single) => escaped ?? single ?? double.replace(/\\(["\\])/g, "$1"),
    );
  return words ?? (command.match(SHELL_WORD) ?? []).map(unquote);
}
