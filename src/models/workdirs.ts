import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { CalledModelSettings, CommandModelSettings } from "../config/config.ts";
import type { Change, TreeId } from "../core/change.ts";
import { maskerFor, textsOf } from "../core/secrets/mask.ts";
import { removeAgentSettings } from "./agent-cli/agent-settings.ts";
import type { ModelContext } from "./client.ts";
import { findCommandTree, needsProject } from "./command-tree.ts";
import type { OpenModelOptions } from "./model.ts";
import { isCli } from "./open-model.ts";

interface ModelWorkdir extends Pick<OpenModelOptions, "cwd" | "tools"> {
  /** The content of the files that a command names. */
  scripts?: string[];
  warning?: string;
}

/** Decides what each model can see, and holds its folder until the desk closes. */
export class ModelWorkdirs {
  readonly #change: Change;
  readonly #context: ModelContext;
  readonly #returns: (() => Promise<void>)[] = [];

  constructor(change: Change, context: ModelContext) {
    this.#change = change;
    this.#context = context;
  }

  async find(settings: CalledModelSettings, isolated: boolean): Promise<ModelWorkdir> {
    if (settings.provider === "command") return this.#forCommand(settings, isolated);
    if (isCli(settings)) return { cwd: await (isolated ? this.#emptyFolder() : this.#unsteeredHead()) };
    if (isolated) return { cwd: process.cwd() };
    const { treeTools } = await import("./tree-tools.ts");
    const { head, config } = this.#context;
    return { cwd: process.cwd(), tools: treeTools(head, config.ignore, maskerFor(textsOf(this.#change))) };
  }

  async close(): Promise<void> {
    await Promise.all(this.#returns.map((giveBack) => giveBack()));
  }

  async #forCommand(settings: CommandModelSettings, isolated: boolean): Promise<ModelWorkdir> {
    const home = await findCommandTree(settings, this.#context);
    if (isolated && !needsProject(settings, home)) return { cwd: await this.#emptyFolder() };
    return { cwd: await this.#borrow(home.tree), scripts: home.scripts, warning: home.warning };
  }

  async #unsteeredHead(): Promise<string> {
    const { head, config } = this.#context;
    const root = await this.#borrow(head.id);
    await removeAgentSettings(root, await head.paths(), config.ignore);
    return root;
  }

  async #emptyFolder(): Promise<string> {
    const folder = await fs.mkdtemp(path.join(os.tmpdir(), "proofmark-model-"));
    this.#returns.push(() => fs.rm(folder, { recursive: true, force: true }));
    return folder;
  }

  /** A workspace is lent for the length of a callback, so that callback is kept waiting until `close`. */
  #borrow(tree: TreeId): Promise<string> {
    return new Promise((lend, refuse) => {
      const loan: Promise<void> = this.#context.withWorkspace(
        tree,
        ({ root }) =>
          new Promise<void>((release) => {
            this.#returns.push(() => {
              release();
              return loan;
            });
            lend(root);
          }),
      );
      loan.catch(refuse);
    });
  }
}
