import fs from "node:fs";
import Module from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { compileFunction } from "node:vm";

/** An ES module cannot be unloaded, so each run asks for the project's under a new address. */
const HOOKS = `
let root, stateful, generation;
export function initialize(data) { ({ root, stateful, generation } = data); }
export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const isOwn = found.url.startsWith(root) && !found.url.includes("/node_modules/", root.length - 1);
  if (!isOwn && found.url !== stateful) return found;
  const url = new URL(found.url);
  url.searchParams.set("proofmark", Atomics.load(generation, 0));
  return { ...found, url: url.href };
}`;

/** Gives each run its own copies of the modules under `root`, and of `stateful`. Installed packages stay loaded. */
export class ProjectModules {
  readonly #root: string;
  readonly #stateful: string | undefined;
  readonly #preloaded = new Set(Object.keys(require.cache));
  readonly #generation = new Int32Array(new SharedArrayBuffer(4));

  constructor(root: string, stateful?: string) {
    this.#root = root + path.sep;
    this.#stateful = stateful;
    const data = {
      root: pathToFileURL(this.#root).href,
      stateful: stateful && pathToFileURL(stateful).href,
      generation: this.#generation,
    };
    Module.register(`data:text/javascript,${encodeURIComponent(HOOKS)}`, { data });
    keepCompiled((file) => this.#isReloaded(file));
  }

  #isReloaded(file: string): boolean {
    const isOwn = file.startsWith(this.#root) && !file.includes("/node_modules/", this.#root.length - 1);
    return (isOwn || file === this.#stateful) && !this.#preloaded.has(file) && !file.endsWith(".node");
  }

  /** False if one of them cannot be loaded afresh: an ES module that came through `require`. */
  forget(): boolean {
    Atomics.add(this.#generation, 0, 1);
    const loaded = Object.entries(require.cache).filter(([file]) => this.#isReloaded(file));
    for (const [file] of loaded) delete require.cache[file];
    return !loaded.some(([, module]) => types.isModuleNamespaceObject(module?.exports));
  }
}

interface Compiler {
  _compile(text: string, file: string, ...rest: unknown[]): unknown;
}

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
/** Only Node's own compiler provides for these. */
const NEEDS_NODE = /\bimport\s*[(/]|sourceMappingURL=/;
const BODY = "__proofmarkBody";
/** Node compiles this in the file's place, and so still makes its `require` and `module`. */
const STUB = `const body = module.${BODY}; delete module.${BODY}; return body.apply(this, arguments);`;

/** Compiles a CommonJS file once, however often it is loaded afresh, which also keeps what V8 has optimised. */
function keepCompiled(isReloaded: (file: string) => boolean): void {
  const compiler = Module.prototype as unknown as Compiler;
  const { _compile } = compiler;
  const known = new Map<string, { text: string; body: unknown }>();
  compiler._compile = function (text, file, ...rest) {
    const isPlain = isReloaded(file) && (rest[0] ?? "commonjs") === "commonjs";
    if (isPlain && known.get(file)?.text !== text) known.set(file, { text, body: compile(text, file) });
    const body = isPlain && known.get(file)?.body;
    if (body) Reflect.set(this, BODY, body);
    return _compile.call(this, body ? STUB : text, file, ...rest);
  };
}

function compile(text: string, filename: string): unknown {
  try {
    return NEEDS_NODE.test(text) ? undefined : compileFunction(text, PARAMETERS, { filename });
  } catch {
    // Node will say what is wrong with it, or load it as an ES module.
    return undefined;
  }
}

/** Whether a file is declared an ES module, by its extension or its package. */
export function isEsModule(file: string): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.m[jt]s$/.test(file);
  for (let folder = path.dirname(file); folder !== path.dirname(folder); folder = path.dirname(folder)) {
    const manifest = path.join(folder, "package.json");
    if (fs.existsSync(manifest)) return /"type"\s*:\s*"module"/.test(fs.readFileSync(manifest, "utf8"));
  }
  return false;
}
