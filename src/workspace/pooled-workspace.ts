import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../core/change.ts";
import {
  ensureLink,
  entriesOf,
  filesBelow,
  isInside,
  type PathPair,
  pairAt,
  relocate,
  remove,
  statOf,
} from "../platform/files.ts";
import type { Repository } from "../platform/git/repository.ts";
import type { Environment } from "../platform/process/environment.ts";
import { type Command, type RunResult, run } from "../platform/process/run.ts";
import { which } from "../platform/process/which.ts";
import { shareCargoDependencies } from "./builds/cargo-dependencies.ts";
import { pruneSlots } from "./cache.ts";
import { BYTECODE_VARIABLE } from "./dependencies/bytecode.ts";
import { hasMetSnapshot, sitePackagesOf, writeStartupHook } from "./dependencies/virtual-environment.ts";
import { candidatesAmong, type IgnoredCandidates } from "./ignored.ts";
import { borrow, type CopyTarget, type Inventory, populate } from "./populate.ts";
import { CACHE, Slot } from "./slots.ts";
import { joinPaths, variablesFor } from "./variables.ts";
import type {
  DependencyEnvironment,
  Workspace,
  WorkspaceRunOptions,
  WorkspaceSettings,
} from "./workspace.ts";

/** What npm, pnpm and Yarn rewrite in node_modules at each install. */
const INSTALL_RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

const MOST_INCLUDED_INPUTS = 5000;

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
  #inventory: Inventory = { tracked: new Set(), borrowed: [], ignored: [], included: [] };
  #ignoredFiles: readonly string[] = [];
  #keepsBuilds = false;
  #isRetired = false;

  constructor(
    repository: Repository,
    slot: Slot,
    environment: DependencyEnvironment,
    settings: WorkspaceSettings,
  ) {
    // Some tools name the project after its folder, and a path may lead out of it and back in.
    this.root = path.join(slot.path("copy"), ...(repository.root.match(/[^/]+/g) ?? ["project"]).slice(-2));
    this.scratch = slot.path("scratch");
    this.cache = slot.path(CACHE);
    this.environment = environment;
    this.#repository = repository;
    this.#slot = slot;
    this.#settings = settings;
    this.#project = { original: repository.root, copy: this.root };
  }

  async open(tree: TreeId, ignoredFiles: readonly string[]): Promise<void> {
    remove(this.scratch);
    fs.mkdirSync(this.scratch);
    fs.mkdirSync(this.#bytecode, { recursive: true });
    await this.checkout(tree, ignoredFiles);
    linkNeighbours(this.#project);
    if (path.dirname(this.root) !== this.#slot.path("copy")) linkNeighbours(pairAt(this.#project, ".."));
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

  keepBuilds(): void {
    this.#keepsBuilds = true;
  }

  async checkout(tree: TreeId, ignoredFiles = this.#ignoredFiles): Promise<void> {
    const { include, signal } = this.#settings;
    signal.throwIfAborted();
    this.#keepsBuilds &&= tree === this.tree && String(ignoredFiles) === String(this.#ignoredFiles);
    this.#ignoredFiles = ignoredFiles;
    this.#slot.forget();
    const others = Slot.allIn(path.dirname(this.#slot.folder)).filter(
      ({ folder }) => folder !== this.#slot.folder,
    );
    const target: CopyTarget = {
      repository: this.#repository,
      project: this.#project,
      environment: this.environment,
      include,
      ignoredFiles,
      keepsBuilds: this.#keepsBuilds,
      signal,
      sideFolder: (name) => this.#slot.path(name),
      twinsOf: (file) => others.map(({ folder }) => folder + file.slice(this.#slot.folder.length)),
    };
    this.#inventory = await populate(target, tree);
    this.tree = tree;
    // What follows can be cut short and taken up again.
    if (!this.#isRetired) this.#slot.remember({ tree, environment: this.environment.id });
    await borrow(target, this.#inventory);
    const { borrowed, tracked } = this.#inventory;
    shareCargoDependencies(target, tracked, this.cache);
    writeStartupHook(this.#slot.path("python"), {
      originals: [...new Set([this.#project.original, ...borrowed.map(({ checkout }) => checkout)])],
      copy: this.root,
      tracked,
      virtualEnvironments: this.#virtualEnvironments(),
    });
    this.#noteDependencies();
  }

  which(name: string, cwd = "."): string | undefined {
    const folder = path.resolve(this.root, cwd);
    return this.#find(name, folder, this.#variables(folder));
  }

  run(command: Command, { cwd = ".", env, ...options }: WorkspaceRunOptions): Promise<RunResult> {
    const folder = path.resolve(this.root, cwd);
    const variables: Environment = {
      ...this.#variables(folder),
      [BYTECODE_VARIABLE]: this.#bytecode,
      ...env,
    };
    variables.PYTHONPATH = joinPaths(this.#slot.path("python"), variables.PYTHONPATH);
    const program = typeof command === "string" ? command.trim().split(/\s/)[0] : command[0];
    if (program) this.#find(program, folder, variables);
    const { memoryMb, signal } = this.#settings;
    return run(command, { ...options, cwd: folder, env: variables, memoryMb, signal });
  }

  inputs(): string[] {
    return [...this.#inputs].sort();
  }

  packageFolders(): string[] {
    const folders = this.#inventory.borrowed.filter(({ kind }) => kind !== "copied").map(({ copy }) => copy);
    return folders.filter((folder) => isInside(this.root, folder));
  }

  included(): readonly string[] {
    return this.#inventory.included;
  }

  missingIgnored(): IgnoredCandidates {
    const { ignored, included } = this.#inventory;
    const missing = ignored.filter((entry) => !included.some((file) => isInside(file, entry)));
    return candidatesAmong(missing, this.#project.original);
  }

  hasInstalledSnapshot(): boolean {
    return hasMetSnapshot(this.#slot.path("python"));
  }

  get #bytecode(): string {
    return path.join(this.cache, "bytecode");
  }

  #virtualEnvironments(): PathPair[] {
    return this.#inventory.borrowed.filter(({ kind }) => kind === "virtual-environment");
  }

  #variables(cwd: string): Environment {
    const { secretNames } = this.#settings;
    return variablesFor(cwd, {
      project: this.#project,
      environments: this.#virtualEnvironments(),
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
      this.#inventory.borrowed.map(({ original, copy }) => ({ original: copy, copy: original })),
    );
    if (!isInside(this.#slot.folder, source)) this.#addInput(source);
    return program;
  }

  #addInput(file: string): void {
    this.#inputs.add(file);
    this.#settings.onInput?.(file);
  }

  #noteDependencies(): void {
    for (const { original } of this.#inventory.borrowed) {
      const signs = [...INSTALL_RECORDS, ...sitePackagesOf(original)].map((name) =>
        path.join(original, name),
      );
      for (const file of [original, ...signs.filter(statOf)]) this.#addInput(file);
    }
    // A folder's own date does not change when a file in it is edited.
    const files = this.#inventory.included.flatMap((file) =>
      filesBelow(path.join(this.#project.original, file)),
    );
    for (const file of files.slice(0, MOST_INCLUDED_INPUTS)) this.#addInput(file);
  }
}

/** Links the folders that lie beside the original to the side of the copy, so that a path such as `../common` resolves. */
function linkNeighbours(folder: PathPair): void {
  const parent = pairAt(folder, "..");
  if (parent.original === path.sep) return;
  const isOurs = (name: string): boolean => name === "node_modules" || name === path.basename(folder.copy);
  const neighbours = entriesOf(parent.original)
    .filter((entry) => !entry.isFile() && !entry.name.startsWith("."))
    .map(({ name }) => name);
  for (const name of new Set([...neighbours, ...entriesOf(parent.copy).map((entry) => entry.name)])) {
    if (isOurs(name)) continue;
    const { original, copy } = pairAt(parent, name);
    if (neighbours.includes(name)) ensureLink(copy, original);
    else remove(copy);
  }
}
