import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import type { CalledModelSettings, CommandModelSettings } from "../config/config.ts";
import type { Change, TreeId } from "../core/change.ts";
import { maskKnowing, textsOf } from "../core/secrets/mask.ts";
import { clearSteering } from "./clients/steering.ts";
import { homeOf, needsProject } from "./command-tree.ts";
import type { DeskContext } from "./desk.ts";
import type { OpenOptions } from "./model.ts";
import { isCli } from "./open.ts";

interface Place extends Pick<OpenOptions, "cwd" | "tools"> {
  /** The content of the files that a command names. */
  scripts?: string[];
  warning?: string;
}

/** Decides what each model can see, and holds its folder until the desk closes. */
export class Places {
  readonly #change: Change;
  readonly #context: DeskContext;
  readonly #returns: (() => Promise<void>)[] = [];

  constructor(change: Change, context: DeskContext) {
    this.#change = change;
    this.#context = context;
  }

  async find(settings: CalledModelSettings, isolated: boolean): Promise<Place> {
    if (settings.provider === "command") return this.#forCommand(settings, isolated);
    if (isCli(settings)) return { cwd: await (isolated ? this.#emptyFolder() : this.#unsteeredHead()) };
    if (isolated) return { cwd: process.cwd() };
    const { treeTools } = await import("./tree-tools.ts");
    const { head, config } = this.#context;
    return { cwd: process.cwd(), tools: treeTools(head, config.ignore, maskKnowing(textsOf(this.#change))) };
  }

  async close(): Promise<void> {
    await Promise.all(this.#returns.map((giveBack) => giveBack()));
  }

  async #forCommand(settings: CommandModelSettings, isolated: boolean): Promise<Place> {
    const home = await homeOf(settings, this.#context);
    if (isolated && !needsProject(settings, home)) return { cwd: await this.#emptyFolder() };
    return { cwd: await this.#borrow(home.tree), scripts: home.scripts, warning: home.warning };
  }

  async #unsteeredHead(): Promise<string> {
    const { head, config } = this.#context;
    const root = await this.#borrow(head.id);
    await clearSteering(root, await head.paths(), config.ignore);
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
