import Module from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { keepCompiled } from "./compiled.ts";

/** An ES module cannot be unloaded, so each run asks for the project's under a new address. */
const HOOKS = `
let prefixes, generation;
export function initialize(data) { ({ prefixes, generation } = data); }
export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  if (!prefixes.some((prefix) => found.url.startsWith(prefix))) return found;
  const url = new URL(found.url);
  url.searchParams.set("proofmark", Atomics.load(generation, 0));
  return { ...found, url: url.href };
}`;

/**
 * Gives each run its own copies of the modules under `root`. Installed packages stay loaded: the workspace only
 * links to them, so their real paths lie elsewhere, unless they depend on the project.
 */
export class ProjectModules {
  readonly #prefixes: string[];
  readonly #preloaded = new Set(Object.keys(require.cache));
  readonly #generation = new Int32Array(new SharedArrayBuffer(4));

  constructor(root: string, extra?: string) {
    this.#prefixes = [root + path.sep, ...(extra ? [extra] : [])];
    const data = {
      prefixes: this.#prefixes.map((prefix) => pathToFileURL(prefix).href),
      generation: this.#generation,
    };
    Module.register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data });
    keepCompiled((file) => this.#isReloaded(file));
  }

  #isReloaded(file: string): boolean {
    return (
      this.#prefixes.some((prefix) => file.startsWith(prefix)) &&
      !this.#preloaded.has(file) &&
      !file.endsWith(".node")
    );
  }

  /** False if one of them cannot be loaded afresh: an ES module that came through `require`. */
  forget(): boolean {
    Atomics.add(this.#generation, 0, 1);
    const loaded = Object.entries(require.cache).filter(([file]) => this.#isReloaded(file));
    for (const [file] of loaded) delete require.cache[file];
    return !loaded.some(([, module]) => types.isModuleNamespaceObject(module?.exports));
  }
}
