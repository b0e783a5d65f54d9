import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { CalledModelSettings, CommandModelSettings } from "../config/config.ts";
import type { Change, TreeId } from "../core/change.ts";
import { matcher } from "../core/globs.ts";
import { maskerFor, textsOf } from "../core/secrets/mask.ts";
import { USER_INSTALLATION } from "../workspace/workspace.ts";
import { findCommandTree, needsProject } from "./command.ts";
import type { ModelContext, OpenModelOptions } from "./model.ts";
import { isCli } from "./open-model.ts";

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

  async #borrow(tree: TreeId): Promise<string> {
    const workspace = await this.#context.workspaces.acquire({ tree, environment: USER_INSTALLATION });
    this.#returns.push(async () => workspace[Symbol.asyncDispose]());
    return workspace.root;
  }
}

/** Settings and skills that some client loads unasked. `.env` can redirect one. */
const SETTINGS = /\.(claude|codex|gemini|agents|mcp\.json|geminiignore|ignore|rgignore|env)/;
const INSTRUCTIONS = /(CLAUDE|AGENTS|GEMINI)(\.\w+)?\.md/;
/** A path as far as its first part that is one of those. */
const AGENT_FILE = new RegExp(`^(.*?/)??(${SETTINGS.source}|${INSTRUCTIONS.source})(?=/|$)`, "i");

/** Removes from a copy whatever could steer a client that runs there, and the files that `ignore` covers. */
export async function removeAgentSettings(
  root: string,
  paths: ReadonlySet<string>,
  ignore: readonly string[],
): Promise<void> {
  // The copy's root may also hold files that git ignores.
  const steering = [...paths, ...(await fs.readdir(root))].flatMap(
    (file) => AGENT_FILE.exec(file)?.[0] ?? [],
  );
  for (const file of new Set([...steering, ...[...paths].filter(matcher(ignore))])) {
    await fs.rm(path.join(root, file), { recursive: true, force: true });
  }
}
