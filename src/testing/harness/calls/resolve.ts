import fs from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import type { ReplayerSettings } from "./protocol.ts";

const ENDINGS = [".js", ".ts", ".tsx", ".jsx", ".mjs", ".mts", ".cjs", ".cts", ".json"];

/**
 * The file that an import means, by the rules of Node, TypeScript and bundlers together. A built-in keeps its
 * name.
 */
export function resolveImport(name: string, from: string, { root, aliases }: ReplayerSettings): string {
  if (isBuiltin(name)) return name;
  const places = /^\.{0,2}(\/|$)/.test(name)
    ? [path.resolve(path.dirname(from), name)]
    : aliases
        .filter(({ dir }) => from.startsWith(path.join(root, dir, "/")))
        .flatMap((alias) => expand(name, alias.pattern, path.join(root, alias.path)) ?? []);
  const own = places.flatMap(filesMeantBy).find(isFile);
  if (own) return fs.realpathSync(own);
  const require = createRequire(from);
  try {
    return require.resolve(name);
  } catch (error) {
    const entry = (require.resolve.paths(name) ?? []).flatMap((dir) => entryForImport(dir, name) ?? [])[0];
    if (!entry) throw error;
    return entry;
  }
}

function expand(name: string, pattern: string, target: string): string | undefined {
  const [prefix = "", suffix] = pattern.split("*");
  if (suffix === undefined) return name === pattern ? target : undefined;
  if (!name.startsWith(prefix) || !name.endsWith(suffix)) return undefined;
  return target.split("*").join(name.slice(prefix.length, name.length - suffix.length));
}

function filesMeantBy(place: string): string[] {
  const stems = [place, place.replace(/\.[cm]?jsx?$/, ""), path.join(place, "index")];
  return [place, ...stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending))];
}

function isFile(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

/** `require.resolve` does not see what a package exports only under the condition "import". */
function entryForImport(modules: string, name: string): string | undefined {
  const [, packageName = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(name) ?? [];
  const manifest = path.join(modules, packageName, "package.json");
  if (!isFile(manifest)) return undefined;
  const { exports } = JSON.parse(fs.readFileSync(manifest, "utf8"));
  let target = exports?.[`.${rest}`] ?? (rest ? undefined : exports);
  while (target && typeof target === "object") target = target.node ?? target.import ?? target.default;
  return target ? path.join(modules, packageName, target) : undefined;
}
