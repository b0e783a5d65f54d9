import fs from "node:fs";
import path from "node:path";
import { anyOf } from "../../core/patterns.ts";
import { linesOf } from "../../core/text.ts";
import { entriesOf, isInside, textOf } from "../../platform/files.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { LintInvocation } from "../linter.ts";

export interface CompilerFlags {
  args: string[];
  /** They are the project's own, for this very file and for a compiler of this machine. */
  areExact: boolean;
}

type CompilerFamily = "gcc" | "clang";

/** How the project compiles a file. */
interface CompileCommand {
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

const WITH_VALUE = /^(-I|-isystem|-iquote|-idirafter|-include|-imacros|-D|-U|-Xclang)(.*)$/s;
/** What gcc and clang both know, and that changes which code is valid. */
const PORTABLE = anyOf(
  /^-(std=.+|ansi|pthread|nostdinc.*|O\w?)$/,
  /^-m(32|64|arch=.+|sse.*|avx.*)$/,
  /^-f(no-)?(exceptions|rtti|openmp|permissive|char8_t|ms-extensions|(un)?signed-char|freestanding|builtin|PI[CE]|pi[ce])$/,
);
/** Only what bears on diagnostics is kept, so that nothing is written, linked or loaded. */
const OWN = anyOf(
  /^-(w$|pedantic|W(?![alp],)|m(?!llvm))/,
  /^-f(?!plugin|dump|diagnostics|color|message|profile|module|deps|pch|opt-info|stack-usage|test-coverage|callgraph)/,
);
const NATIVE_COMPILER = /^(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?$/;

const BUILD_FOLDER = /^(_?build|out$|cmake-build-)/;
const SHELL_WORD = /(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/g;
const QUOTING = /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/g;

/** The flags for the one file of an invocation. */
export function findCompilerFlags(invocation: LintInvocation, family: CompilerFamily): CompilerFlags {
  const { folder, files, root, original } = invocation;
  const file = path.join(folder, files[0] ?? "");
  const compilation = findCompileCommand(file, invocation);
  // A header that the build generates beside its sources is not in the copy.
  const beside = ["-idirafter", path.join(original, path.dirname(file))];
  if (!compilation) {
    const usual = [".", "include", "src"].map((name) => `-I${path.join(root, folder, name)}`);
    return { args: [...usual, ...beside], areExact: false };
  }
  const compiler = path.basename(compilation.compiler ?? "cc");
  const isNative = NATIVE_COMPILER.test(compiler);
  const theirs = !compilation.compiler || compiler.startsWith("clang") ? "clang" : "gcc";
  const isKept = (flag: string): boolean =>
    PORTABLE.test(flag) || (isNative && theirs === family && OWN.test(flag));
  return {
    args: [...carriedOver(compilation, invocation, isKept), ...beside],
    // Clang accepts some code that gcc does not, whereas compile_flags.txt names no compiler.
    areExact: isNative && !compilation.isBorrowed && (family === "clang" || !compiler.startsWith("clang")),
  };
}

function carriedOver(
  compilation: CompileCommand,
  invocation: LintInvocation,
  isKept: (flag: string) => boolean,
): string[] {
  const rest = [...compilation.args];
  const kept: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag, attached] = WITH_VALUE.exec(word) ?? [];
    if (!flag) {
      if (isKept(word)) kept.push(word);
      continue;
    }
    const value = attached?.trim() || (rest.shift() ?? "");
    if (flag === "-D" || flag === "-U") kept.push(flag + value);
    else if (flag !== "-Xclang") kept.push(...withPath(flag, value, compilation, invocation));
  }
  return kept;
}

/** A path in the repository is sought in the copy, and then in the original, which has the generated headers. */
function withPath(
  flag: string,
  value: string,
  compilation: CompileCommand,
  { root, original }: LintInvocation,
): string[] {
  const place = path.resolve(compilation.directory, value);
  const relative = path.relative(compilation.root, place);
  const places = isInside(compilation.root, place)
    ? [root, original].map((top) => path.join(top, relative))
    : [place];
  const present = places.filter((candidate) => fs.existsSync(candidate));
  if (flag === "-include" || flag === "-imacros") return [flag, present[0] ?? value];
  return present.flatMap((folder) => [flag, folder]);
}

/** From the nearest compile_flags.txt or compile_commands.json. Git usually ignores the latter. */
function findCompileCommand(file: string, { root, original }: LintInvocation): CompileCommand | undefined {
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
