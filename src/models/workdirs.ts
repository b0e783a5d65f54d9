import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { CalledModelSettings, CommandModelSettings } from "../config/config.ts";
import type { Change, TreeId } from "../core/change.ts";
import { maskerFor, textsOf } from "../core/secrets/mask.ts";
import { USER_INSTALLATION } from "../workspace/workspace.ts";
import { findCommandTree, needsProject } from "./command.ts";
import type { ModelContext, OpenModelOptions } from "./model.ts";

interface ModelWorkdir extends Pick<OpenModelOptions, "cwd" | "tools"> {
  /** The content of the files that a command names. */
  scripts?: string[];
  warning?: string;
}

/** Decides what each model can see, and holds its folder until the client is closed. */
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

  async #emptyFolder(): Promise<string> {
    const folder = await fs.mkdtemp(path.join(os.tmpdir(), "proofmark-model-"));
    this.#returns.push(() => fs.rm(folder, { recursive: true, force: true }));
    return folder;
  }

  async #borrow(tree: TreeId): Promise<string> {
    const workspace = await this.#context.workspaces.acquire({ tree, environment: USER_INSTALLATION });
    this.#returns.push(async () => workspace[Symbol.asyncDispose]());
    return workspace.root;
  }
}
