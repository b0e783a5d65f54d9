import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../core/change.ts";
import { isInside, type PathPair, pairAt, relocate, remove, statOf } from "../platform/files.ts";
import type { Repository } from "../platform/git/repository.ts";
import type { Environment } from "../platform/process/environment.ts";
import { type Command, type RunResult, run } from "../platform/process/run.ts";
import { which } from "../platform/process/which.ts";
import { pruneSlots } from "./cache.ts";
import type { DependencyEnvironment } from "./dependencies/environment.ts";
import { sitePackagesOf, writeStartupHook } from "./dependencies/python.ts";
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
  readonly environment: DependencyEnvironment;
  tree: TreeId | undefined;
  readonly #repository: Repository;
  readonly #slot: Slot;
  readonly #settings: WorkspaceSettings;
  readonly #project: PathPair;
  readonly #inputs = new Set<string>();
  #inventory: UntrackedInventory = {
    extras: [],
    ignored: [],
    included: [],
    dependencies: { folders: [], virtualEnvironments: [] },
  };
  #isRetired = false;

  constructor(
    repository: Repository,
    slot: Slot,
    environment: DependencyEnvironment,
    settings: WorkspaceSettings,
  ) {
    // Some tools name the project after its folder.
    this.root = path.join(slot.path("copy"), path.basename(repository.root) || "project");
    this.scratch = slot.path("scratch");
    this.cache = slot.path("cache");
    this.environment = environment;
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

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#isRetired) this.#slot.discard();
    else this.#slot.release();
    pruneSlots(path.dirname(this.#slot.folder));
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
    const target = {
      repository: this.#repository,
      project: this.#project,
      environment: this.environment,
      include,
      sideFolder: (name: string) => this.#slot.path(name),
    };
    this.#inventory = await populate(target, tree, previous);
    this.tree = tree;
    writeStartupHook(
      this.#slot.path("python"),
      this.#project,
      this.#inventory.dependencies.virtualEnvironments,
    );
    this.#noteDependencies();
    if (!this.#isRetired)
      this.#slot.remember({ tree, environment: this.environment.id, extras: this.#extraFiles() });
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
    return variablesFor(cwd, {
      project: this.#project,
      environments: this.#inventory.dependencies.virtualEnvironments,
      secretNames,
    });
  }

  /** Finds a program, and notes the user's file behind it as an input. */
  #find(name: string, cwd: string, variables: Environment): string | undefined {
    const searchPath = name.includes("/") ? path.resolve(cwd, path.dirname(name)) : variables.PATH;
    const program = which(path.basename(name), searchPath);
    if (!program) return undefined;
    const source = relocate(
      program,
      this.#borrowed().map(({ original, copy }) => ({ original: copy, copy: original })),
    );
    if (!isInside(this.#slot.folder, source)) this.#addInput(source);
    return program;
  }

  /** All that the copy has from outside the tree. */
  #borrowed(): PathPair[] {
    const { extras, dependencies } = this.#inventory;
    const copied = extras
      .filter(({ kind }) => kind === "copied")
      .map(({ file }) => pairAt(this.#project, file));
    return [...copied, ...dependencies.folders];
  }

  #addInput(file: string): void {
    this.#inputs.add(file);
    this.#settings.onInput?.(file);
  }

  #noteDependencies(): void {
    for (const { original } of this.#borrowed()) {
      const signs = [...INSTALL_RECORDS, ...sitePackagesOf(original)].map((name) =>
        path.join(original, name),
      );
      for (const file of [original, ...signs.filter(statOf)]) this.#addInput(file);
    }
  }
}
