import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { Linter } from "../linter.ts";
import { markGuessedFlags, readCompilation } from "./compiler.ts";
import { findCompilerFlags } from "./flags.ts";
import { C, CPP, findIncluders, HEADERS, isCompiled } from "./sources.ts";

export const clangTidy: Linter = {
  name: "clang-tidy",
  covers: [C, CPP, HEADERS],
  accepts: isCompiled,
  usedWhen: [{ file: ".clang-tidy" }],
  scope: "file",
  findDependents: findIncluders,
  program: "clang-tidy",
  readsOriginal: true,
  install: systemInstallCommand("clang-tidy"),
  versionArgs: ["--version"],
  command: (invocation) => {
    const { program, files } = invocation;
    const flags = findCompilerFlags(invocation, "clang");
    const args = ["--quiet", ...files, "--", ...flags.args, "-Wno-unknown-warning-option"];
    return markGuessedFlags([program, ...args], flags);
  },
  ranWith: [0, 1],
  read: (output, job) => {
    // It goes on with its default checks, and succeeds.
    const complaint = /^Error parsing .*/m.exec(output.stderr)?.[0];
    if (complaint) throw new Error(complaint);
    return readCompilation(output, job);
  },
  isStandard: (rule) => !rule.startsWith("clang-diagnostic-"),
};
