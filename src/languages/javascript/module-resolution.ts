import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { groupBy } from "../../core/lists.ts";
import { foldersAbove } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { type PathAlias, readPathAliases } from "../../projects/tsconfig.ts";
import { type RoleOf, readManifests } from "../imports/reader.ts";

/** What a tree's package.json and tsconfig.json files say about the names that its code imports. */
export interface ModuleResolutionSettings {
  paths: ReadonlySet<string>;
  /** Every package that any manifest depends on. */
  dependencies: ReadonlySet<string>;
  isTest(file: string): boolean;
  /** A package stands for all its source, since its entry points often name the output of a build. */
  packageAt(dir: string): readonly string[] | undefined;
  packagesNamed(name: string): (readonly string[])[];
  /** The paths that a name may stand for in a file. */
  aliasesOf(name: string, file: string): string[];
}

type Json = Record<string, unknown>;

const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

const objectOf = (value: unknown): Json => (typeof value === "object" && value !== null ? { ...value } : {});

function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(objectOf(value)).flatMap(stringsIn);
}

function parseAll(texts: ReadonlyMap<string, string>): Map<string, Json> {
  return new Map([...texts].map(([key, text]) => [key, objectOf(parse(text))]));
}

export async function readResolutionSettings(
  files: readonly string[],
  tree: Tree,
  roleOf: RoleOf,
): Promise<ModuleResolutionSettings> {
  const paths = await tree.paths();
  const manifests = parseAll(await readManifests(tree, "package.json"));
  const configs = await readPathAliases(tree);
  const named = new Set([...manifests].flatMap(([dir, { name, main }]) => (name || main ? dir : [])));
  const sources = groupBy(
    files.filter((file) => !["test", "fixture", "config"].includes(roleOf(file))),
    (file) => foldersAbove(file).find((dir) => named.has(dir)),
  );
  const dirsByName = groupBy(named, (dir) => manifests.get(dir)?.name);
  const aliases = groupBy(
    [
      ...[...manifests].map(([dir, { imports }]) => ({ dir, list: aliasesIn(imports, dir) })),
      ...[...configs].map(([config, list]) => ({ dir: posix.dirname(config), list })),
    ],
    ({ dir }) => dir,
  );
  return {
    paths,
    dependencies: new Set(
      [...manifests.values()].flatMap((manifest) =>
        DEPENDENCY_FIELDS.flatMap((field) => Object.keys(objectOf(manifest[field]))),
      ),
    ),
    isTest: (file) => roleOf(file) === "test",
    packageAt: (dir) => sources.get(dir),
    packagesNamed: (name) => (dirsByName.get(name) ?? []).map((dir) => sources.get(dir) ?? []),
    aliasesOf: (name, file) =>
      foldersAbove(file)
        .flatMap((dir) => aliases.get(dir) ?? [])
        .flatMap(({ list }) => list.flatMap((alias) => expand(alias, name) ?? [])),
  };
}

function aliasesIn(table: unknown, dir: string): PathAlias[] {
  return Object.entries(objectOf(table)).flatMap(([pattern, targets]) =>
    stringsIn(targets).map((target) => ({ pattern, path: posix.join(dir, target) })),
  );
}

function expand({ pattern, path }: PathAlias, name: string): string | undefined {
  const [prefix = "", suffix] = pattern.split("*");
  if (suffix === undefined) return name === pattern ? path : undefined;
  if (!name.startsWith(prefix) || !name.endsWith(suffix)) return undefined;
  return path.split("*").join(name.slice(prefix.length, name.length - suffix.length));
}
