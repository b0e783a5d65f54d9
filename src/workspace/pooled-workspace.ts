import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../core/change.ts";
import {
  isInside,
  type PathPair,
  pairAt,
  parentsOf,
  realPathOf,
  relocate,
  remove,
  statOf,
} from "../platform/files.ts";
import type { Repository } from "../platform/git/repository.ts";
import type { Environment } from "../platform/process/environment.ts";
import { type Command, type RunResult, run } from "../platform/process/run.ts";
import { which } from "../platform/process/which.ts";
import { mirrorNodeModules } from "./dependencies/node.ts";
import {
  isVirtualEnvironment,
  layerEnvironment,
  sitePackagesOf,
  writeStartupHook,
} from "./dependencies/python.ts";
import { isToolOutput } from "./ignored.ts";
import { populate, type UntrackedInventory } from "./populate.ts";
import type { Slot } from "./slots.ts";
import { joinPaths, variablesFor } from "./variables.ts";
import type { Workspace, WorkspaceRunOptions, WorkspaceSettings } from "./workspace.ts";

/** What npm, pnpm and Yarn rewrite in node_modules at each install. */
const INSTALL_RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

/** The workspace in a slot that this process has taken. */
export class PooledWorkspace implements Workspace {
  readonly root: string;
  readonly scratch: string;
  readonly cache: string;
  tree: TreeId | undefined;
  readonly #repository: Repository;
  readonly #slot: Slot;
  readonly #settings: WorkspaceSettings;
  readonly #project: PathPair;
  readonly #inputs = new Set<string>();
  #inventory: UntrackedInventory = { extras: [], ignored: [], included: [] };
  #environments: PathPair[] = [];
  #outerModules: PathPair[] = [];
  #isRetired = false;

  constructor(repository: Repository, slot: Slot, settings: WorkspaceSettings) {
    // Some tools name the project after its folder.
    this.root = path.join(slot.path("copy"), path.basename(repository.root) || "project");
    this.scratch = slot.path("scratch");
    this.cache = slot.path("cache");
    this.#repository = repository;
    this.#slot = slot;
    this.#settings = settings;
    this.#project = { original: repository.root, copy: this.root };
  }

  async open(tree: TreeId): Promise<void> {
    remove(this.scratch);
    fs.mkdirSync(this.scratch);
    await this.checkout(tree);
  }

  close(): void {
    if (this.#isRetired) this.#slot.discard();
    else this.#slot.release();
  }

  retire(): void {
    this.#isRetired = true;
    this.#slot.forget();
  }

  async checkout(tree: TreeId): Promise<void> {
    const { include, signal } = this.#settings;
    signal.throwIfAborted();
    const previous = this.#slot.recall()?.extras ?? this.#extraFiles();
    this.#slot.forget();
    const indexes = this.#slot.path("indexes");
    const site = { repository: this.#repository, project: this.#project, indexes, include };
    this.#inventory = await populate(site, tree, previous);
    this.tree = tree;
    this.#provideOuterModules();
    this.#providePython();
    this.#noteDependencies();
    if (!this.#isRetired) this.#slot.remember({ tree, extras: this.#extraFiles() });
  }

  which(name: string, cwd = "."): string | undefined {
    const folder = path.resolve(this.root, cwd);
    return this.#find(name, folder, this.#variables(folder));
  }

  run(command: Command, { cwd = ".", env, ...options }: WorkspaceRunOptions): Promise<RunResult> {
    const folder = path.resolve(this.root, cwd);
    const variables = { ...this.#variables(folder), ...env };
    variables.PYTHONPATH = joinPaths(this.#slot.path("python"), variables.PYTHONPATH);
    const program = typeof command === "string" ? command.trim().split(/\s/)[0] : command[0];
    if (program) this.#find(program, folder, variables);
    const { memoryMb, signal } = this.#settings;
    return run(command, { ...options, cwd: folder, env: variables, memoryMb, signal });
  }

  inputs(): string[] {
    return [...this.#inputs].sort();
  }

  included(): readonly string[] {
    return this.#inventory.included;
  }

  async missingIgnored(): Promise<string[]> {
    return this.#inventory.ignored.filter(
      (entry) => !isToolOutput(entry) && !statOf(path.join(this.root, entry)),
    );
  }

  #extraFiles(): string[] {
    return this.#inventory.extras.map(({ file }) => file);
  }

  #variables(cwd: string): Environment {
    const { secretNames } = this.#settings;
    return variablesFor(cwd, { project: this.#project, environments: this.#environments, secretNames });
  }

  /** Finds a program, and notes the user's file behind it as an input. */
  #find(name: string, cwd: string, variables: Environment): string | undefined {
    const searchPath = name.includes("/") ? path.resolve(cwd, path.dirname(name)) : variables.PATH;
    const program = which(path.basename(name), searchPath);
    if (!program) return undefined;
    const extras = this.#inventory.extras.map(({ file }) => pairAt(this.#project, file));
    const borrowed = [...extras, ...this.#environments, ...this.#outerModules];
    const source = relocate(
      program,
      borrowed.map(({ original, copy }) => ({ original: copy, copy: original })),
    );
    if (!isInside(this.#slot.folder, source)) this.#inputs.add(source);
    return program;
  }

  /** Node also looks above the project, which is how a worktree inside another checkout finds its packages. */
  #provideOuterModules(): void {
    const copy = path.join(path.dirname(this.root), "node_modules");
    const original = parentsOf(this.#project.original)
      .map((folder) => path.join(folder, "node_modules"))
      .find((folder) => fs.existsSync(folder));
    if (copy === this.root) return;
    this.#outerModules = original ? [{ original, copy }] : [];
    if (original) mirrorNodeModules({ original, copy }, this.#project, () => false);
    else remove(copy);
  }

  #providePython(): void {
    this.#environments = this.#inventory.extras
      .filter(({ kind }) => kind === "virtual-environment")
      .map(({ file }) => pairAt(this.#project, file));
    const active = realPathOf(process.env.VIRTUAL_ENV ?? "");
    const isLayered = this.#environments.some(({ original }) => original === active);
    if (active && isVirtualEnvironment(active) && !isLayered) {
      const outside = {
        original: path.resolve(process.env.VIRTUAL_ENV ?? ""),
        copy: this.#slot.path("venv"),
      };
      layerEnvironment(outside, this.#project);
      this.#environments.push(outside);
    }
    writeStartupHook(this.#slot.path("python"), this.#project, this.#environments);
  }

  #noteDependencies(): void {
    const extras = this.#inventory.extras.map(({ file }) => pairAt(this.#project, file));
    for (const { original } of [...extras, ...this.#environments, ...this.#outerModules]) {
      const signs = [...INSTALL_RECORDS, ...sitePackagesOf(original)].map((name) =>
        path.join(original, name),
      );
      for (const file of [original, ...signs.filter(statOf)]) this.#inputs.add(file);
    }
  }
}
