import type { Change, TreeId } from "../../core/change.ts";
import { listSome } from "../../core/text.ts";
import { runSuite, type SuiteRun } from "../../testing/suites/run.ts";
import { nameIn, type Suite } from "../../testing/suites/suite.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { GateContext } from "../gate.ts";

/** Runs suites on either side of a change, each time from a clean copy. */
export class Bench {
  readonly change: Change;
  readonly context: GateContext;
  readonly #workspace: Workspace;
  #isUsed = false;

  constructor(change: Change, context: GateContext, workspace: Workspace) {
    this.change = change;
    this.context = context;
    this.#workspace = workspace;
  }

  atHead(suite: Suite, doing: string, files?: readonly string[]): Promise<SuiteRun> {
    this.context.progress(`${doing} ${nameIn(this.#workspace, suite)}`);
    return this.#run(this.change.tree, suite, files);
  }

  atBase(suite: Suite, files?: readonly string[]): Promise<SuiteRun> {
    this.context.progress(`running ${nameIn(this.#workspace, suite)} without the change`);
    return this.#run(this.change.base, suite, files);
  }

  /** What to try when a suite cannot run here but may well run for the user. */
  async copyRemedy(suite: Suite): Promise<string> {
    const ignored = await this.#workspace.missingIgnored();
    const candidates = ignored.length > 0 ? ` (perhaps ${listSome(ignored, 5)})` : "";
    const install = suite.origin === "package" ? ` with "${suite.install}"` : "";
    return (
      "It may fail only in Proofmark's copy, which has no ignored files: " +
      `name those that it needs in workspace.include${candidates}, or install its dependencies${install}.`
    );
  }

  async #run(tree: TreeId, suite: Suite, files?: readonly string[]): Promise<SuiteRun> {
    if (this.#isUsed || tree !== this.change.tree) await this.#workspace.checkout(tree);
    this.#isUsed = true;
    return runSuite(this.#workspace, suite, { files, timeoutMs: this.context.config.test.timeout * 1000 });
  }
}
