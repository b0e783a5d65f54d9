import { findGradleRoot, findRootPom, GRADLE_OPTIONS, MAVEN_OPTIONS } from "../../projects/build-tools.ts";
import type { Linter, LinterMarker, LinterOutput } from "../linter.ts";
import { failedDownload } from "../unready.ts";
import { buildPrograms, GRADLE_BUILD } from "./builds.ts";
import { readCompilers } from "./messages.ts";

const DOWNLOAD_FAILURE = /Could not (transfer artifact|GET '|get resource ').*/;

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
  install: "brew install maven",
  versionArgs: ["--version"],
  // Checkstyle is often bound to an earlier phase, where an old finding would keep the compiler from running.
  command: ({ program }) => [program, ...MAVEN_OPTIONS, "-Dcheckstyle.skip", "test-compile"],
  read: buildReader("mvn test-compile"),
};

export const gradle: Linter = {
  ...compiler,
  name: "gradle",
  covers: ["*.{java,kt}"],
  usedWhen: [{ file: GRADLE_BUILD }],
  scope: "project",
  findProject: findGradleRoot,
  program: "gradle",
  programs: buildPrograms,
  install: "brew install gradle",
  versionArgs: ["--version"],
  command: ({ program }) => [program, ...GRADLE_OPTIONS, "testClasses"],
  read: buildReader("gradle testClasses"),
};

export const javac: Linter = {
  ...withoutBuildTool("javac", ".java"),
  install: "brew install openjdk",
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
  install: "brew install kotlin",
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
