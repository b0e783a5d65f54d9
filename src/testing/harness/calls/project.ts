import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { asLoading, realNow } from "./clock.ts";
import { trusting } from "./effects.ts";
import type { Callable } from "./objects.ts";
import { DEFAULT_AS, EXPORTS, type ReplayerSettings, Skip } from "./protocol.ts";
import { resolveImport } from "./resolve.ts";
import { compile } from "./transpile.ts";

interface Module {
  exports: Record<string, unknown>;
  /** Each evaluates a name in one of its scopes. */
  scopes: ((name: string) => unknown)[];
}

/** Modules are run afresh for each call while their length, times the number of calls, is within this. */
const MOST_RERUN_CHARACTERS = 20_000_000;
const MOST_RERUN_MS = 120;
const PRIVATE_MEMBER = /\b(?:private|protected)\s+(?:(?:readonly|override|static|declare|get)\s+)*([\w$]+)/g;

/** Loads the project's own files, in whatever dialect, so that any name at their top level can be reached. */
export class Project {
  /** As in the settings, without those that TypeScript declares private. */
  readonly publicNames: Set<string>;
  readonly #settings: ReplayerSettings;
  readonly #starters = new Map<string, (module: Module) => void>();
  readonly #failures = new Map<string, Skip>();
  readonly #first = new Map<string, Module>();
  #modules = this.#first;
  #characters = 0;
  #rerunMs = 0;
  #isLoading = false;

  constructor(settings: ReplayerSettings) {
    this.#settings = settings;
    this.publicNames = new Set(settings.publicNames);
  }

  /** Loads a file for the first time, which may take much longer than a call is given. */
  prepare(file: string, withinLimit: (work: () => void) => boolean): void {
    const absolute = path.join(this.#settings.root, file);
    if (!fs.existsSync(absolute)) return void this.#failures.set(file, new Skip("only one version has it"));
    try {
      if (!withinLimit(() => trusting(() => this.#load(absolute)))) throw new Error("it takes too long");
    } catch (error) {
      const [cause = ""] = String(error instanceof Error ? error.message : error).split("\n");
      const shown = cause.replaceAll(`${this.#settings.root}/`, "").slice(0, 120);
      this.#failures.set(file, new Skip(`${file} cannot be loaded on its own (${shown})`));
    }
  }

  /** Forgets what earlier calls left in the modules' variables, if that is cheap enough for so many calls. */
  reset(calls: number): void {
    // A load that never ended was cut short by the time limit.
    if (this.#isLoading) this.#rerunMs = Number.POSITIVE_INFINITY;
    const isCheap = this.#characters * calls <= MOST_RERUN_CHARACTERS && this.#rerunMs <= MOST_RERUN_MS;
    this.#modules = isCheap ? new Map() : this.#first;
  }

  /** Has the next call run the modules afresh, whatever that costs. */
  unload(): void {
    this.#modules = new Map();
  }

  lookUp(file: string, name: string): unknown {
    const { exports, scopes } = this.#moduleOf(file);
    if (name === EXPORTS) return exports;
    if (name.startsWith(DEFAULT_AS)) return exports.__esModule ? (exports.default ?? exports) : exports;
    for (const evaluate of scopes) {
      const value = evaluate(`typeof ${name} === "undefined" ? undefined : ${name}`);
      if (value !== undefined && value !== Reflect.get(globalThis, name)) return value;
    }
    if (Object.hasOwn(exports, name)) return exports[name];
    throw new Skip("only one version has it");
  }

  #moduleOf(file: string): Module {
    const failure = this.#failures.get(file);
    if (failure) throw failure;
    const absolute = `${this.#settings.root}/${file}`;
    const start = realNow();
    this.#isLoading = true;
    try {
      return asLoading(() => trusting(() => this.#load(absolute)));
    } catch {
      // It cannot run twice, as when it registers itself with an installed package.
      this.#rerunMs = Number.POSITIVE_INFINITY;
      this.#modules = this.#first;
      return this.#load(absolute);
    } finally {
      this.#isLoading = false;
      this.#rerunMs += realNow() - start;
    }
  }

  #load(file: string): Module {
    const known = this.#modules.get(file);
    if (known) return known;
    const start = this.#starters.get(file) ?? this.#starterOf(file);
    this.#starters.set(file, start);
    const module: Module = { exports: {}, scopes: [] };
    this.#modules.set(file, module);
    try {
      start(module);
    } catch (error) {
      this.#modules.delete(file);
      throw error;
    }
    return module;
  }

  #starterOf(file: string): (module: Module) => void {
    const source = fs.readFileSync(file, "utf8");
    this.#characters += source.length;
    if (file.endsWith(".json")) return (module) => Object.assign(module, { exports: JSON.parse(source) });
    // A bundler's asset, such as a style sheet.
    if (!/(\.[cm]?[jt]sx?|\/[^.]*)$/.test(file)) return () => {};
    if (/tsx?$/.test(file))
      for (const [, name = ""] of source.matchAll(PRIVATE_MEMBER)) this.publicNames.delete(name);
    const wrapper = compile(file, source);
    const require = this.#requireFrom(file);
    const dirname = path.dirname(file);
    const meta = { url: pathToFileURL(file).href, filename: file, dirname, env: process.env };
    return (module) => {
      let isLoaded = false;
      const expose = (scope: Module["scopes"][number]): unknown => isLoaded || module.scopes.push(scope);
      const body = wrapper(module.exports, require, module, file, dirname, meta, expose) as Callable;
      body.call(module.exports);
      isLoaded = true;
    };
  }

  #requireFrom(file: string): (name: string) => unknown {
    const installed = createRequire(file);
    const targets = new Map<string, string>();
    const require = (name: string): unknown => {
      const target = targets.get(name) ?? resolveImport(name, file, this.#settings);
      targets.set(name, target);
      const isOwn = target.startsWith(`${this.#settings.root}/`) && !/\/node_modules\/|\.node$/.test(target);
      return isOwn ? this.#load(target).exports : installed(target);
    };
    return Object.assign((name: string) => trusting(() => require(name)), installed);
  }
}
