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

type Json = Record<string, unknown>;

interface Layer {
  file: string;
  json: Json;
}

/** Reads JSON with comments, as far as it is sound. The compiler will say what is wrong with the rest. */
export function parseLoosely(text = ""): Json {
  return objectOf(parse(text, [], { allowTrailingComma: true }));
}

export function objectOf(value: unknown): Json {
  return typeof value === "object" && value !== null ? (value as Json) : {};
}

export function hasReferences(text: string): boolean {
  return referencesIn(parseLoosely(text)).length > 0;
}

/** Every `tsconfig.json` of a tree, and the projects that those refer to. */
export async function readTypeScriptProjects(tree: Tree): Promise<TypeScriptProject[]> {
  const paths = await tree.paths();
  const configs = new Set([...paths].filter((file) => path.basename(file) === "tsconfig.json"));
  // One git call for all of them, where `layersOf` would make one for each.
  await tree.readAll(configs);
  const projects: TypeScriptProject[] = [];
  for (const config of configs) {
    const project = projectOf(config, await readLayers(config, tree, []));
    projects.push(project);
    for (const reference of project.references) if (paths.has(reference)) configs.add(reference);
  }
  return projects;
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
  const optionsOf = ({ json }: Layer): Json => objectOf(json.compilerOptions);
  const resolve = (from: string, pattern: string): string =>
    pattern.startsWith("${configDir}")
      ? path.join(folder, fixedPart(pattern.replace("${configDir}", ".")))
      : path.join(from, fixedPart(pattern));
  const listed = ["files", "include"].flatMap((key) => {
    const layer = layers.find(({ json }) => json[key]);
    return layer ? [stringsIn(layer.json[key]).map((entry) => resolve(path.dirname(layer.file), entry))] : [];
  });
  return {
    config,
    folder,
    configs: layers.map(({ file }) => file),
    references: referencesIn(layers[0]?.json ?? {}).map((target) =>
      path.join(folder, target, target.endsWith(".json") ? "" : "tsconfig.json"),
    ),
    inputs: listed.length > 0 ? listed.flat() : undefined,
    aliased: layers.flatMap((layer) => {
      const { baseUrl, paths } = optionsOf(layer);
      const from = path.join(path.dirname(layer.file), stringsIn(baseUrl)[0] ?? ".");
      return Object.values(objectOf(paths))
        .flatMap(stringsIn)
        .map((target) => resolve(from, target));
    }),
    allowsJs: layers.map(optionsOf).some(({ allowJs, checkJs }) => allowJs || checkJs),
  };
}

/** The folders of a pattern before its first wildcard. */
function fixedPart(pattern: string): string {
  return pattern.replace(/[^/]*[*?].*/, "").replace(/\/$/, "");
}

function referencesIn({ references }: Json): string[] {
  return Array.isArray(references) ? references.flatMap((entry) => stringsIn(objectOf(entry).path)) : [];
}

function stringsIn(value: unknown): string[] {
  return [value].flat().filter((entry) => typeof entry === "string");
}
