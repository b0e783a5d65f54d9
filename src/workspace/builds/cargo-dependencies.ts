// Spares a copy the compiling of Rust dependencies that another copy, or the user, has compiled already. Cargo still
// checks each against its compiler, flags and features. It knows the project's own crates only by the dates of their
// files, which say nothing from one copy to another, so those are never shared.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { groupBy } from "../../core/lists.ts";
import { entriesOf, filesBelow, remove, statOf, textOf, tryRead } from "../../platform/files.ts";
import type { CopyTarget } from "../populate.ts";
import { cargoTargetOf } from "./build-cache.ts";

const PROFILES = ["debug", "release"];
/** A build folder that is never cleaned can hold many times what the project needs today. */
const MOST_BYTES_OF_USER = 2 * 1024 ** 3;
/** The compiler replaces these and never writes into them, so copies can hold one file between them. */
const LIBRARY = /^deps\/.*\.(rlib|rmeta|so|dylib)$/;
const DEP_INFO = /^(deps|build\/[^/]+)\/[^/]+\.d$/;

/** One compilation of a package, or one run of its build script. Paths start at the folder of a profile. */
interface Unit {
  /** Such as "serde-0123456789abcdef". */
  name: string;
  outputs: string[];
  /** What tells Cargo that the outputs are whole and current. */
  fingerprint: string[];
}

/** `tracked` has the tree's paths, and `cache` is the copy's own. */
export function shareCargoDependencies(
  { project, twinsOf }: CopyTarget,
  tracked: ReadonlySet<string>,
  cache: string,
): void {
  for (const manifest of [...tracked].filter((file) => /(^|\/)Cargo\.toml$/.test(file))) {
    const dir = path.dirname(manifest);
    const usersTarget = path.resolve(project.original, dir, process.env.CARGO_TARGET_DIR ?? "target");
    // Only the root of a Cargo workspace has a lock file, and a build folder of its own.
    const isRoot = fs.existsSync(path.join(project.original, dir, "Cargo.lock"));
    for (const profile of PROFILES) {
      const own = path.join(cargoTargetOf({ cache }, dir), profile);
      const twins = twinsOf?.(own) ?? [];
      for (const twin of twins) for (const unit of unitsLacking(own, twin)) bring(unit, twin, own, true);
      if (isRoot && ![own, ...twins].some(fs.existsSync)) bringFromUser(path.join(usersTarget, profile), own);
    }
  }
}

/** Takes the newest, and links nothing, so that no write in a copy can reach the user's files. */
function bringFromUser(from: string, to: string): void {
  const units = unitsLacking(to, from).map((unit) => ({ unit, builtAt: builtAt(unit, from) }));
  let bytes = 0;
  for (const { unit } of units.sort((a, b) => b.builtAt - a.builtAt)) {
    for (const file of unit.outputs) bytes += statOf(path.join(from, file))?.size ?? 0;
    if (bytes > MOST_BYTES_OF_USER) return;
    bring(unit, from, to, false);
  }
}

/** The units of downloaded packages that `from` has and `to` has not. */
function unitsLacking(to: string, from: string): Unit[] {
  const namesIn = (folder: string): string[] => entriesOf(folder).map(({ name }) => name);
  const below = (folder: string): string[] =>
    filesBelow(path.join(from, folder))
      .filter(statOf)
      .map((file) => path.relative(from, file));
  const held = new Set(namesIn(path.join(to, ".fingerprint")));
  const libraries = groupBy(namesIn(path.join(from, "deps")), hashOf);
  const packages = groupBy(namesIn(path.join(from, ".fingerprint")), (name) => name.replace(/-\w+$/, ""));
  return [...packages.values()]
    .filter((names) => names.some((name) => !held.has(name)))
    .map((names) =>
      names.map((name) => ({
        name,
        outputs: [
          ...(libraries.get(hashOf(name)) ?? []).map((file) => `deps/${file}`),
          ...below(`build/${name}`),
        ],
        fingerprint: below(`.fingerprint/${name}`),
      })),
    )
    .filter((units) => isDownloaded(units, from) && canMove(units, from))
    .flat()
    .filter((unit) => !held.has(unit.name) && isFinished(unit, from));
}

function hashOf(name: string): string | undefined {
  return /-([0-9a-f]{16})(\.|$)/.exec(name)?.[1];
}

/** Whether the compiler says of each unit of a package that its source lies among Cargo's downloads. */
function isDownloaded(units: readonly Unit[], folder: string): boolean {
  const home = process.env.CARGO_HOME ?? path.join(os.homedir(), ".cargo");
  const downloads = ["registry/src", "git/checkouts"].map((part) => `.d: ${path.join(home, part)}/`);
  const texts = textsOf(units, DEP_INFO, folder);
  return texts.length > 0 && texts.every((text) => downloads.some((start) => text.includes(start)));
}

/** A build script may have put the path of its folder into the code, by a variable of its own or in a generated file. */
function canMove(units: readonly Unit[], folder: string): boolean {
  const variables =
    textsOf(units, DEP_INFO, folder)
      .join("\n")
      .match(/^# env-dep:(?!OUT_DIR=).*/gm) ?? [];
  return ![...variables, ...textsOf(units, /\.rs$/, folder)].some((text) => text.includes(folder));
}

function textsOf(units: readonly Unit[], pattern: RegExp, folder: string): string[] {
  const files = units.flatMap(({ outputs }) => outputs.filter((file) => pattern.test(file)));
  return files.map((file) => textOf(path.join(folder, file)) ?? "");
}

/** Cargo writes a unit's hash last, and empties it before it builds the unit again. */
function isFinished({ fingerprint }: Unit, folder: string): boolean {
  const hash = fingerprint.find((file) => fingerprint.includes(`${file}.json`));
  return hash !== undefined && Boolean(statOf(path.join(folder, hash))?.size);
}

function builtAt({ fingerprint }: Unit, folder: string): number {
  return Math.max(...fingerprint.map((file) => statOf(path.join(folder, file))?.mtimeMs ?? 0));
}

/** Cargo may be at work in `from`. A unit that it touched meanwhile loses its fingerprint, and so is built anew. */
function bring(unit: Unit, from: string, to: string, mayLink: boolean): void {
  const before = builtAt(unit, from);
  const isWhole = tryRead(() => {
    for (const file of [...unit.outputs, ...unit.fingerprint])
      place(path.join(from, file), path.join(to, file), mayLink && LIBRARY.test(file));
    return isFinished(unit, to) && builtAt(unit, from) === before;
  });
  if (!isWhole) remove(path.join(to, ".fingerprint", unit.name));
}

/** Keeps the file's date, since Cargo builds again whatever is older than its dependencies. */
function place(source: string, target: string, isLinked: boolean): void {
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.rmSync(target, { force: true });
  if (isLinked) fs.linkSync(source, target);
  else {
    const { atimeMs, mtimeMs } = fs.statSync(source);
    fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(target, atimeMs / 1000, mtimeMs / 1000);
  }
}
