import { systemInstallCommand } from "../../platform/system-packages.ts";
import { mention } from "../../projects/sections.ts";
import type { Linter, LinterMarker } from "../linter.ts";
import { markGuessedFlags, readCompilation } from "./compiler.ts";
import { findCompilerFlags } from "./flags.ts";
import { C, CPP, findIncluders, HEADERS, isCompiled } from "./sources.ts";

const COMPILES = /\b(CFLAGS|CXXFLAGS|gcc|clang)\b|\bg\+\+|\$[({](CC|CXX)[)}]/;
const IS_KBUILD = /\bKBUILD_|^obj-/m;

const PROJECT_FILES: readonly LinterMarker[] = [
  { file: "compile_flags.txt" },
  // These only show that there is a project. An edit to one is no reason to compile every file.
  { file: "compile_commands.json", section: () => "" },
  { file: "{CMakeLists.txt,meson.build}", section: mention(/\bproject(?=\s*\()/i) },
  { file: "configure.ac", section: mention(/AC_INIT/) },
  {
    file: "{GNUm,M,m}akefile",
    section: (text) => (COMPILES.test(text) && !IS_KBUILD.test(text) ? "" : undefined),
  },
];

function compiler(name: string, sources: string): Linter {
  return {
    name,
    covers: [sources, HEADERS],
    accepts: isCompiled,
    usedWhen: PROJECT_FILES,
    scope: "file",
    findDependents: findIncluders,
    program: name,
    readsOriginal: true,
    install: systemInstallCommand(name),
    versionArgs: ["--version"],
    command: (invocation) => {
      const flags = findCompilerFlags(invocation, "gcc");
      return markGuessedFlags(
        [invocation.program, "-fsyntax-only", ...flags.args, ...invocation.files],
        flags,
      );
    },
    env: () => ({ LC_ALL: "C" }),
    ranWith: [0, 1],
    read: readCompilation,
    // Flags describe the build, so a change may alter them along with the code.
    isStandard: () => false,
  };
}

export const gcc = compiler("gcc", C);
export const gxx = compiler("g++", CPP);
