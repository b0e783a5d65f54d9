import fs from "node:fs";
import path from "node:path";
import { anyOf } from "../../core/patterns.ts";
import { isInside } from "../../platform/files.ts";
import type { LintInvocation } from "../linter.ts";
import { type CompileCommand, findCompileCommand } from "./compile-commands.ts";

export interface CompilerFlags {
  args: string[];
  /** They are the project's own, for this very file and for a compiler of this machine. */
  areExact: boolean;
}

type CompilerFamily = "gcc" | "clang";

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
