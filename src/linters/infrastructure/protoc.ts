import { posix as path } from "node:path";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { LintDiagnostic, Linter, LinterOutput, LintInvocation, LintJob } from "../linter.ts";
import { readLines } from "../output.ts";
import { argumentsIn, optionsAmong, scriptsRunning } from "../scripts.ts";

const NAME = /protoc(?= +(?!--version)[-$])/;
const LINE = /^(?<file>.+?\.proto):(?:(?<line>\d+):(?<column>\d+):)? (?:(?<level>warning): )?(?<message>.+)/;

export const protoc: Linter = {
  name: "protoc",
  covers: ["*.proto"],
  usedWhen: scriptsRunning(NAME),
  // Files that are never compiled together may define the same names.
  scope: "file",
  findDependents: findImporters,
  program: "protoc",
  install: systemInstallCommand("protoc"),
  versionArgs: ["--version"],
  command: (invocation) => [
    invocation.program,
    ...importPaths(invocation).map((folder) => `--proto_path=${folder}`),
    `--descriptor_set_out=${path.join(invocation.scratch, "descriptors")}`,
    ...invocation.files,
  ],
  ranWith: [0, 1],
  read,
};

/** The project's own, and then, for those that its scripts compute, each folder that holds the file. */
function importPaths({ configText, files }: LintInvocation): string[] {
  const words = argumentsIn(configText, NAME).map((word) => word.replace(/^-I(?=[^=])/, "-I="));
  const named = optionsAmong(words, ["-I", "--proto_path"]).filter((word) => !word.startsWith("-"));
  return [...named, ...files.flatMap((file) => foldersAbove(path.normalize(file)).reverse())];
}

function read({ stderr }: LinterOutput, { files: [compiled] }: LintJob): LintDiagnostic[] {
  const said = readLines(stderr, LINE);
  const absent = said.find(({ message }) => message === "File not found.");
  if (absent) {
    const advice =
      "Correct the import, or give its folder to protoc as a literal -I where the project runs it.";
    return [{ ...absent, message: `${compiled} needs ${absent.file}`, advice, kind: "unready" }];
  }
  return said.map((it) => ({
    ...it,
    // A file is named from the import path that it was found under.
    file: compiled?.endsWith(`/${it.file}`) ? compiled : it.file,
    rule: "compile",
  }));
}

async function findImporters(touched: readonly string[], tree: Tree): Promise<string[]> {
  const texts = await tree.readAll([...(await tree.paths())].filter((file) => file.endsWith(".proto")));
  const importsTouched = (text: string): boolean =>
    [...text.matchAll(/^\s*import\s+(?:\w+\s+)?["'](.+?)["']/gm)].some(([, name]) =>
      touched.some((file) => `/${file}`.endsWith(`/${name}`)),
    );
  return [...texts].filter(([, text]) => importsTouched(text)).map(([file]) => file);
}
