import { posix as path } from "node:path";
import { parse } from "jsonc-parser";
import type { Tree } from "../platform/git/tree.ts";

/** What a tsconfig says about which changes can affect it. Paths are from the repository's root. */
export interface TypeScriptProject {
  config: string;
  folder: string;
  /** Itself and the files that it extends. */
  configs: string[];
  references: string[];
  /** The files and folders named by `files` and `include`; undefined if it takes its whole folder. */
  inputs?: string[];
  /** Where its `paths` lead. */
  aliased: string[];
  allowsJs: boolean;
}

/** A name that imports may use, and the path that it stands for. Each holds at most one `*`. */
export interface PathAlias {
  pattern: string;
  path: string;
}

type Json = Record<string, unknown>;

interface Layer {
  file: string;
  json: Json;
}

const ANY_CONFIG = /(^|\/)[tj]sconfig[^/]*\.json$/;

export function hasReferences(text: string): boolean {
  return referencesIn(parseLoosely(text)).length > 0;
}

/** Every `tsconfig.json` of a tree, and the projects that those refer to. */
export async function readTypeScriptProjects(tree: Tree): Promise<TypeScriptProject[]> {
  const paths = await tree.paths();
  const configs = new Set([...paths].filter((file) => path.basename(file) === "tsconfig.json"));
  // One git call for all of them, where `readLayers` would make one for each.
  await tree.readAll(configs);
  const projects: TypeScriptProject[] = [];
  for (const config of configs) {
    const project = projectOf(config, await readLayers(config, tree, []));
    projects.push(project);
    for (const reference of project.references) if (paths.has(reference)) configs.add(reference);
  }
  return projects;
}

/** The aliases of each tsconfig and jsconfig file in a tree. Under a `baseUrl`, any name may be a path from there. */
export async function readPathAliases(tree: Tree): Promise<Map<string, PathAlias[]>> {
  const configs = await tree.readAll([...(await tree.paths())].filter((file) => ANY_CONFIG.test(file)));
  const aliases = new Map<string, PathAlias[]>();
  for (const config of configs.keys()) {
    const layers = await readLayers(config, tree, []);
    const base = baseUrlOf(layers);
    const fromBase = base ? [{ pattern: "*", path: path.join(base, "*") }] : [];
    aliases.set(config, [...aliasesOf(config, layers), ...fromBase]);
  }
  return aliases;
}

/** A config and what it extends by path, the one that overrides first. */
async function readLayers(file: string, tree: Tree, seen: readonly string[]): Promise<Layer[]> {
  if (seen.includes(file)) return [];
  const json = parseLoosely(await tree.read(file));
  const layers = [{ file, json }];
  for (const parent of stringsIn(json.extends).reverse()) {
    if (!parent.startsWith(".")) continue;
    const target = path.join(path.dirname(file), parent.endsWith(".json") ? parent : `${parent}.json`);
    layers.push(...(await readLayers(target, tree, [...seen, file])));
  }
  return layers;
}

function projectOf(config: string, layers: readonly Layer[]): TypeScriptProject {
  const folder = path.dirname(config);
  const listed = ["files", "include"].flatMap((key) => {
    const layer = layers.find(({ json }) => json[key]);
    return layer
      ? [
          stringsIn(layer.json[key]).map((entry) =>
            fixedPart(resolve(entry, path.dirname(layer.file), config)),
          ),
        ]
      : [];
  });
  return {
    config,
    folder,
    configs: layers.map(({ file }) => file),
    references: referencesIn(layers[0]?.json ?? {}).map((target) =>
      path.join(folder, target, target.endsWith(".json") ? "" : "tsconfig.json"),
    ),
    inputs: listed.length > 0 ? listed.flat() : undefined,
    aliased: aliasesOf(config, layers).map((alias) => fixedPart(alias.path)),
    allowsJs: layers.map(optionsOf).some(({ allowJs, checkJs }) => allowJs || checkJs),
  };
}

function aliasesOf(config: string, layers: readonly Layer[]): PathAlias[] {
  const base = baseUrlOf(layers);
  return layers.flatMap((layer) =>
    Object.entries(objectOf(optionsOf(layer).paths)).flatMap(([pattern, targets]) =>
      stringsIn(targets).map((target) => ({
        pattern,
        path: resolve(target, base ?? path.dirname(layer.file), config),
      })),
    ),
  );
}

function baseUrlOf(layers: readonly Layer[]): string | undefined {
  return layers.flatMap((layer) =>
    stringsIn(optionsOf(layer).baseUrl).map((url) => path.join(path.dirname(layer.file), url)),
  )[0];
}

function optionsOf({ json }: Layer): Json {
  return objectOf(json.compilerOptions);
}

/** A written path starts at `from`, unless it names the folder of the config that extends the others. */
function resolve(written: string, from: string, config: string): string {
  return written.startsWith("${configDir}")
    ? path.join(path.dirname(config), written.replace("${configDir}", "."))
    : path.join(from, written);
}

/** The folders of a pattern before its first wildcard. */
function fixedPart(pattern: string): string {
  return pattern.replace(/[^/]*[*?].*/, "").replace(/\/$/, "") || ".";
}

function referencesIn({ references }: Json): string[] {
  return Array.isArray(references) ? references.flatMap((entry) => stringsIn(objectOf(entry).path)) : [];
}

function stringsIn(value: unknown): string[] {
  return [value].flat().filter((entry) => typeof entry === "string");
}

/** Reads JSON with comments, as far as it is sound. The compiler will say what is wrong with the rest. */
function parseLoosely(text = ""): Json {
  return objectOf(parse(text, [], { allowTrailingComma: true }));
}

function objectOf(value: unknown): Json {
  return typeof value === "object" && value !== null ? (value as Json) : {};
}
