import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { entriesOf, realPathOf } from "../../platform/files.ts";

/** The parts of the home folder that hold compilers and packages. Their neighbours often hold credentials. */
const OF_HOME = [
  ...[".pyenv", ".rbenv", ".rustup", ".nvm/versions", ".volta/tools", ".sdkman/candidates"],
  ...[".asdf/installs", ".asdf/plugins", ".tool-versions", ".local/share/mise/installs"],
  ...[
    ".local/share/uv/python",
    ".cargo/bin",
    ".cargo/registry",
    ".local/lib",
    ".m2/repository",
    "go/pkg/mod",
  ],
];

const PROGRAM_FOLDER = /^(s?bin|shims)$/;
const BESIDE_PROGRAMS = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
const OF_GO = ["src", "pkg", "VERSION", "go.env"];

/** The toolchains in the user's home folder, relative to it. */
export function homeToolchains(): string[] {
  return OF_HOME.filter((name) => fs.existsSync(path.join(os.homedir(), name)));
}

/** The folders of programs on PATH, those of `programs`, and the libraries installed beside them. */
export function toolchains(programs: readonly string[]): string[] {
  const folders = [
    ...(process.env.PATH ?? "").split(path.delimiter),
    ...programs.map((program) => path.dirname(realPathOf(program) ?? program)),
  ].filter((folder) => path.isAbsolute(folder) && PROGRAM_FOLDER.test(path.basename(folder)));
  // Debian keeps part of each JDK here.
  const java = entriesOf("/etc").filter(({ name }) => /^java-\d+-openjdk$/.test(name));
  return [
    ...homeToolchains().map((name) => path.join(os.homedir(), name)),
    ...folders.flatMap(withLibraries),
    ...java.map(({ name }) => path.join("/etc", name)),
  ];
}

function withLibraries(programs: string): string[] {
  const prefix = path.dirname(programs);
  const isGo = fs.existsSync(path.join(prefix, "pkg/tool"));
  const names = [path.basename(programs), ...BESIDE_PROGRAMS, ...(isGo ? OF_GO : [])];
  // What lies beside ~/bin is the user's own work.
  return prefix === os.homedir() ? [] : names.map((name) => path.join(prefix, name));
}
