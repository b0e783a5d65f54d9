import os from "node:os";
import path from "node:path";
import { quote } from "../../core/shell.ts";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { escapePattern, withoutFlags, words } from "../../projects/shell-words.ts";
import { buildCacheOf } from "../../workspace/builds/build-cache.ts";
import { type JUnitCase, readJUnit } from "./formats/junit.ts";
import { findFilesNamed, outermost } from "./projects.ts";
import type { InstalledTools, ReportedTest, Runner } from "./runner.ts";

const ENABLES_TESTS = /^\s*(enable_testing\s*\(|include\s*\(\s*CTest\s*\))/im;

/** Objects are kept between runs. CMake's own cache is not, since it would keep the other side's options. */
function commandIn(workspace: InstalledTools, dir: string): string {
  const build = quote(path.join(buildCacheOf(workspace, dir), "cmake"));
  return [
    `rm -f ${build}/CMakeCache.txt ${build}/CTestTestfile.cmake`,
    `cmake -S . -B ${build}`,
    `cmake --build ${build} --parallel ${os.availableParallelism()}`,
    `ctest --test-dir ${build}`,
  ].join(" && ");
}

function toResult({ name, status, message, printed, state }: JUnitCase): ReportedTest {
  if (state === "disabled") return { name, status: "skipped" };
  // A test whose program is missing is written as skipped, too.
  const isBroken = status === "skipped" && !message?.startsWith("SKIP_");
  if (status !== "failed" && !isBroken) return { name, status };
  return { name, status: isBroken ? "broken" : status, message: printed || message };
}

/** It knows test programs by name only, so a choice of files runs them all. Its report needs CMake 3.21. */
export const ctest: Runner = {
  name: "ctest",
  compiles: true,
  tests: (file) => /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|cu|m|mm)$/.test(file),
  install: systemInstallCommand("cmake"),
  matches: (program) => program === "ctest",

  async detect(tree) {
    const lists = await tree.readAll(await findFilesNamed(tree, ["CMakeLists.txt"]));
    const withTests = [...lists].filter(([, text]) => ENABLES_TESTS.test(text)).map(([file]) => file);
    return outermost(withTests).map((dir) => ({
      dir,
      script: "ctest",
      adapt: (workspace) => commandIn(workspace, dir),
    }));
  },

  arguments: (args, { report, names, bail }) => [
    ...withoutFlags(withoutFlags(args, ["--stop-on-failure"]), ["--output-junit"], /./),
    ...words("--output-junit", report, ...(bail ? ["--stop-on-failure"] : [])),
    ...words(...(names ? ["-R", `^(${names.map(escapePattern).join("|")})$`] : [])),
  ],

  read: async (report) => ({ tests: (await readJUnit(report)).map(toResult) }),
};
