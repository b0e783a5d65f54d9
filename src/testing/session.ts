import fs from "node:fs/promises";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { TreeId } from "../core/change.ts";
import { encodeLike } from "../platform/encoding.ts";
import { statOf } from "../platform/files.ts";
import type { Environment } from "../platform/process/environment.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { TestSelection } from "./runners/runner.ts";
import { runSuite } from "./suites/run.ts";
import { nameIn, type Suite, type SuiteRun } from "./suites/suite.ts";

/** New texts for files, which need not exist yet, by their paths from the repository's root. */
export type FileEdits = ReadonlyMap<string, string>;

export interface SessionRunOptions {
  select?: TestSelection;
  /** Added to the suite's variables. */
  env?: Environment;
  timeoutMs: number;
}

/** One workspace, in which a suite runs under one set of edits after another. */
export class TestSession implements AsyncDisposable {
  /** For strategies that start the project's test processes themselves. It may be replaced by a confined view of itself. */
  workspace: Workspace;
  readonly #tree: TreeId;
  readonly #suite: Suite;
  /** What the edited files held before. Undefined for those that an edit added. */
  readonly #originals = new Map<string, Buffer | undefined>();
  #edits: FileEdits | undefined;
  #lastSecond = 0;

  constructor(workspace: Workspace, tree: TreeId, suite: Suite) {
    this.workspace = workspace;
    this.#tree = tree;
    this.#suite = suite;
  }

  /** The command that runs here, for messages. */
  get command(): string {
    return nameIn(this.workspace, this.#suite);
  }

  /** Undoes the earlier edits and makes these, each in the encoding of its file. */
  async edit(edits: FileEdits): Promise<void> {
    // Writing the same texts again would make a compiler do its work again.
    if (isDeepStrictEqual(edits, this.#edits)) return;
    this.#edits = undefined;
    for (const [file, original] of this.#originals)
      await (original ? this.#write(file, original) : fs.rm(this.#pathOf(file), { force: true }));
    this.#originals.clear();
    for (const [file, text] of edits) {
      const original = statOf(this.#pathOf(file)) && (await fs.readFile(this.#pathOf(file)));
      this.#originals.set(file, original);
      await this.#write(file, original ? encodeLike(original, text) : Buffer.from(text));
    }
    this.#edits = edits;
  }

  /** Undoes the edits, and clears away what earlier runs left behind. */
  async reset(): Promise<void> {
    await this.edit(new Map());
    await this.workspace.checkout(this.#tree);
  }

  run({ select, env, timeoutMs }: SessionRunOptions): Promise<SuiteRun> {
    const suite = { ...this.#suite, env: { ...this.#suite.env, ...env } };
    return runSuite(this.workspace, suite, { ...select, timeoutMs });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // The next checkout would mend the files too, but only these writes are sure to look newer to a build cache.
    await this.edit(new Map()).catch(() => this.workspace.retire());
    await this.workspace[Symbol.asyncDispose]();
  }

  #pathOf(file: string): string {
    return path.join(this.workspace.root, file);
  }

  /** Bytecode and build caches may tell versions apart by the second alone, so each gets a later one than any before. */
  async #write(file: string, content: Buffer): Promise<void> {
    const target = this.#pathOf(file);
    await fs.mkdir(path.dirname(target), { recursive: true });
    await fs.writeFile(target, content);
    this.#lastSecond = Math.max(this.#lastSecond + 1, Math.ceil(Date.now() / 1000));
    await fs.utimes(target, this.#lastSecond, this.#lastSecond);
  }
}
