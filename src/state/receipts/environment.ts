// The programs and installed dependencies that a run used. They are known by content, not by file times, so that
// installing the same versions again is no change.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { digest } from "../../core/hash.ts";
import { entriesOf, isInside, tryRead } from "../../platform/files.ts";
import { which } from "../../platform/process/which.ts";
import type { EnvironmentEntry } from "./receipt.ts";

/** A compiled program's build id lies at its start, so there is no need to read a hundred megabytes. */
const PROGRAM_BYTES = 1024 * 1024;
const DIGEST_DIGITS = 16;

/** `inputs` are the absolute paths outside the tree that the gates used. */
export function recordEnvironment(root: string, inputs: Iterable<string>): EnvironmentEntry[] {
  const used = [...inputs];
  const folders = used.filter((file) => tryRead(() => fs.statSync(file).isDirectory()));
  const programs = used.filter(isProgram).flatMap((program) => [program, ...interpreterOf(program)]);
  // A file in none of the folders, such as an ignored .env, is left out: its digest could confirm a guessed secret.
  const dependencies = used.filter((file) => folders.some((folder) => isInside(folder, file)));
  return [...new Set([...programs, ...dependencies])].sort().map((file) => {
    const kind = programs.includes(file) ? "program" : "dependencies";
    const name = isInside(root, file) ? path.relative(root, file) : path.basename(file);
    const isOnPath = kind === "program" && which(name) === file;
    const location = isInside(root, file) ? `./${name}` : isOnPath ? name : file;
    return { kind, name, digest: digestOf(kind, file), location };
  });
}

/** The names of the entries that are no longer as they were. Those of another machine's receipt cannot be told. */
export function findChangedEntries(root: string, environment: readonly EnvironmentEntry[]): string[] {
  const changed = environment.filter(({ kind, digest, location }) => {
    if (location === undefined) return false;
    const file = location.includes("/") ? path.resolve(root, location) : which(location);
    return file === undefined || digestOf(kind, file) !== digest;
  });
  return [...new Set(changed.map(({ name }) => name))];
}

function isProgram(file: string): boolean {
  const stats = tryRead(() => fs.statSync(file));
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}

/** A script such as npm is only as much the same as the program that runs it. */
function interpreterOf(program: string): string[] {
  const opening = tryRead(() => readStart(program).toString("latin1", 0, 200)) ?? "";
  const name = /^#!\s*\S*\/env\s+([\w.-]+)\s/.exec(opening)?.[1];
  const found = name && which(name);
  return found ? [found] : [];
}

function digestOf(kind: EnvironmentEntry["kind"], file: string): string {
  const found = tryRead(() => {
    const stats = fs.statSync(file);
    if (stats.isDirectory()) return digest(packagesIn(file));
    const content = kind === "program" ? readStart(file) : fs.readFileSync(file);
    return createHash("sha256").update(`${stats.size}:`).update(content).digest("hex");
  });
  return found?.slice(0, DIGEST_DIGITS) ?? "absent";
}

/** Tools keep their caches among the packages, under names such as ".vite" and "__pycache__". */
function packagesIn(folder: string): string[] {
  const names = entriesOf(folder).map(({ name }) => name);
  return names.filter((name) => !/^(\.|__)/.test(name)).sort();
}

function readStart(file: string): Buffer {
  const descriptor = fs.openSync(file, "r");
  try {
    const buffer = Buffer.allocUnsafe(PROGRAM_BYTES);
    return buffer.subarray(0, fs.readSync(descriptor, buffer));
  } finally {
    fs.closeSync(descriptor);
  }
}
