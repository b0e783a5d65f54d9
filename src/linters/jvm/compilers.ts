import { systemInstallCommand } from "../../platform/system-packages.ts";
import {
  findGradleRoot,
  findRootPom,
  GRADLE_OPTIONS,
  hasGradleVariants,
  MAVEN_OPTIONS,
} from "../../projects/build-tools.ts";
import type { LintDiagnostic, Linter, LinterMarker, LinterOutput, UncheckedFile } from "../linter.ts";
import { failedDownload, readLines } from "../output.ts";
import { buildPrograms, GRADLE_BUILD, mavenVariables } from "./builds.ts";

const DOWNLOAD_FAILURE = /Could not (transfer artifact|GET '|get resource ').*/;

const JAVAC = /^(?<file>\S.*?\.java):(?<line>\d+): (?<level>error|warning): (?<message>.+)/;
const JAVAC_IN_MAVEN =
  /^\[(?<level>ERROR|WARNING)\] (?<file>.+?\.java):\[(?<line>\d+)(?:,(?<column>\d+))?\] (?:error: )?(?<message>.+)/;

/** Alone, in a build, and in a build before Kotlin 1.8. */
const KOTLINC = [
  /^(?<file>\S.*?\.kt):(?<line>\d+):(?<column>\d+): (?<level>error|warning): (?<message>.+)/,
  /^\[?(?<level>ERROR|WARNING|e|w)[\]:] (?<file>.+?\.kt):(?<line>\d+):(?<column>\d+) (?<message>.+)/,
  /^\[?(?<level>ERROR|WARNING|e|w)[\]:] (?<file>.+?\.kt): \((?<line>\d+), (?<column>\d+)\):? (?<message>.+)/,
];

const WARNINGS_ARE_ERRORS = /warnings found and -Werror specified/i;

/** "cannot find symbol" names the symbol up to three lines later. */
const MISSING_SYMBOL = /(cannot find symbol)((?:\n(?!.*\.java:).*){0,2}?)\n(?:\[ERROR\])? +symbol: +(.+)/g;

const compiler = {
  ranWith: [0, 1],
  read: ({ stdout, stderr }: LinterOutput) => readCompilers(`${stdout}\n${stderr}`),
};

/** Only the build knows the class path, so in a Maven or Gradle project it is the build that runs the compilers. */
export const maven: Linter = {
  ...compiler,
  name: "maven",
  covers: ["*.{java,kt}"],
  usedWhen: [{ file: "pom.xml" }],
  scope: "project",
  findProject: findRootPom,
  program: "mvn",
  programs: buildPrograms,
  install: systemInstallCommand("maven"),
  versionArgs: ["--version"],
  env: mavenVariables,
  // These are often bound to an earlier phase, where an old finding would keep the compiler from running.
  command: ({ program }) => [
    program,
    ...MAVEN_OPTIONS,
    "-Dcheckstyle.skip",
    "-Dmaven.javadoc.skip",
    "test-compile",
  ],
  read: buildReader("mvn test-compile"),
};

export const gradle: Linter = {
  ...compiler,
  name: "gradle",
  covers: ["*.{java,kt}"],
  usedWhen: [{ file: GRADLE_BUILD }],
  scope: "project",
  findProject: findGradleRoot,
  planExtraBuilds: async (changed, _jobs, tree) => {
    const reason = "lies in an Android or multiplatform module, whose Gradle tasks are not known";
    const unchecked: UncheckedFile[] = [];
    for (const { path } of changed)
      if (await hasGradleVariants(path, tree)) unchecked.push({ file: path, reason });
    return { jobs: [], unchecked };
  },
  program: "gradle",
  programs: buildPrograms,
  install: systemInstallCommand("gradle"),
  versionArgs: ["--version"],
  command: ({ program }) => [program, ...GRADLE_OPTIONS, "testClasses"],
  read: buildReader("gradle testClasses"),
};

export const javac: Linter = {
  ...withoutBuildTool("javac", ".java"),
  install: systemInstallCommand("javac"),
  command: ({ program, scratch, files }) => [
    program,
    "-d",
    scratch,
    "-encoding",
    "UTF-8",
    "-Xmaxerrs",
    "10000",
    ...files,
  ],
};

export const kotlinc: Linter = {
  ...withoutBuildTool("kotlinc", ".kt"),
  install: systemInstallCommand("kotlin"),
  command: ({ program, scratch, files }) => [program, "-d", scratch, ...files],
};

function buildReader(command: string): Linter["read"] {
  return (output) =>
    (output.code !== 0 && failedDownload(output.stdout + output.stderr, DOWNLOAD_FAILURE, command)) ||
    compiler.read(output);
}

/** A compiler that is handed all of the project's sources, and no libraries. */
function withoutBuildTool(name: string, extension: string): Omit<Linter, "install" | "command"> {
  const makefile: LinterMarker = {
    file: "Makefile",
    section: (text) =>
      text.includes(name) && !/-cp\b|class-?path|module-path|mvn|gradle/i.test(text) ? name : undefined,
  };
  return {
    ...compiler,
    name,
    covers: [`*${extension}`],
    usedWhen: [makefile],
    scope: "files",
    findDependents: async (_touched, tree) =>
      [...(await tree.paths())].filter((file) => file.endsWith(extension)),
    program: name,
    versionArgs: ["-version"],
  };
}

/**
 * The errors of javac and kotlinc, alone or in a build's log. Warnings are left out unless they fail the build:
 * only what is recompiled gives any, so the two sides of a change cannot be compared.
 */
export function readCompilers(log: string): LintDiagnostic[] {
  const text = log.replace(MISSING_SYMBOL, "$1: $3");
  const said = [
    ...[JAVAC, JAVAC_IN_MAVEN].flatMap((it) => readLines(text, it)).map((it) => ({ ...it, rule: "java" })),
    ...KOTLINC.flatMap((it) => readLines(text, it)).map((it) => ({ ...it, rule: "kotlin" })),
  ];
  const errors = said
    .filter(({ level }) => level === "error" || WARNINGS_ARE_ERRORS.test(log))
    .map((it): LintDiagnostic => ({ ...it, level: "error", kind: "halt" }));
  // Maven repeats each error in its summary.
  return [...new Map(errors.map((it) => [`${it.file}:${it.line}:${it.column ?? it.message}`, it])).values()];
}
