import fs from "node:fs";
import path from "node:path";
import { quote } from "../../core/shell.ts";
import type { LintDiagnostic, Linter, LinterOutput, LintInvocation } from "../linter.ts";
import { readLines, skippedFile, unready } from "../output.ts";
import { readCompiler } from "./compiler.ts";

const UNCONFIGURED = "the kernel has no .config";
const NOT_BUILT = /No rule to make target '(.+)\.o'\./g;
/** These hold programs for the host, which kbuild does not make as single objects. */
const HOST_CODE = /(^|\/)(tools|scripts|Documentation)\//;
const STYLE_PROBLEM = /^(?<file>.+?):(?<line>\d+): (?:ERROR|WARNING|CHECK):(?<rule>\w+): (?<message>.*)/;

/** Builds the objects of the changed files, under the developer's configuration. */
export const make: Linter = {
  name: "make",
  covers: ["*.c"],
  // Make would take a name with "=" in it for a variable.
  accepts: (file) => !HOST_CODE.test(file) && !file.includes("="),
  usedWhen: [{ file: "scripts/Kbuild.include", section: () => "" }],
  scope: "files",
  program: "make",
  readsOriginal: true,
  install: "apt install make gcc flex bison bc libelf-dev",
  versionArgs: ["--version"],
  command: buildObjects,
  env: () => ({ LC_ALL: "C", KCONFIG_CONFIG: undefined, MAKEFLAGS: undefined }),
  ranWith: [0, 2],
  read: readBuild,
};

function buildObjects({ program, root, original, folder, files, scratch }: LintInvocation): string {
  const { KBUILD_OUTPUT = ".", KCONFIG_CONFIG = ".config" } = process.env;
  const config = [root, original]
    .map((top) => path.resolve(top, folder, KBUILD_OUTPUT, KCONFIG_CONFIG))
    .find((file) => fs.existsSync(file));
  if (!config) return `echo ${quote(UNCONFIGURED)}`;
  const kbuild = [program, "--silent", `O=${scratch}`];
  const objects = files.map((file) => path.normalize(file).replace(/c$/, "o"));
  return [
    ["cp", config, path.join(scratch, ".config")],
    [...kbuild, "olddefconfig"],
    [...kbuild, "--keep-going", "--", ...objects],
  ]
    .map((words) => words.map(quote).join(" "))
    .join(" && ");
}

function readBuild({ stdout, stderr }: LinterOutput): LintDiagnostic[] {
  if (stdout.startsWith(UNCONFIGURED)) {
    const advice = 'Run "make defconfig", or set KBUILD_OUTPUT to the folder of your build.';
    return [unready(UNCONFIGURED, advice)];
  }
  const notBuilt = [...stderr.matchAll(NOT_BUILT)].map(([, object]) =>
    skippedFile(`${object}.c`, "the kernel's configuration does not build it"),
  );
  return [...readCompiler(stderr), ...notBuilt];
}

export const checkpatch: Linter = {
  name: "checkpatch",
  covers: ["*.{c,h}"],
  usedWhen: [{ file: "scripts/checkpatch.pl", section: () => "" }],
  scope: "files",
  program: "perl",
  install: "apt install perl",
  // Perl's version would pass for the script's.
  versionArgs: [],
  command: ({ program, files }) => [
    program,
    "scripts/checkpatch.pl",
    ...["--no-tree", "--terse", "--show-types", "--no-summary", "--color=never", "--file"],
    ...files,
  ],
  ranWith: [0, 1],
  // Even what it calls an error is a matter of style.
  read: ({ stdout }) => readLines(stdout, STYLE_PROBLEM).map((said) => ({ ...said, level: "warning" })),
};
