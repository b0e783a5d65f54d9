import type { Config } from "../config/config.ts";
import type { TreeId } from "../core/change.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { Workspace, Workspaces } from "../workspace/workspace.ts";
import type { RunHistory } from "./run-history.ts";
import type { TestSelection } from "./runners/runner.ts";
import type { TestSession } from "./session.ts";
import type { Suite, SuiteRun } from "./suites/suite.ts";

export interface TestRequest {
  tree: TreeId;
  suite: Suite;
  select?: TestSelection;
  /** The suite must really run, as when a failure is tried again. */
  fresh?: boolean;
  /** Words the progress message, given the suite's command. */
  describe?(command: string): string;
}

/** What the executors of one verdict's gates have in common. */
export interface SharedTestState {
  history: RunHistory;
  /** Settles when the last gate that asked for a turn has ended. */
  lastTurn: Promise<void>;
}

export interface ExecutorContext {
  config: Config;
  treeOf(id: TreeId): Tree;
  workspaces: Workspaces;
  shared: SharedTestState;
  /** Hears of the files outside the tree that a remembered run depends on. */
  onInput(file: string): void;
  progress(doing: string): void;
}

/**
 * The one way for a gate to run the project's tests. Each gate has its own, which keeps its workspaces, and whatever
 * was built in them, until the gate ends. The runners' code loads on first use, since a scan needs none.
 */
export class TestExecutor implements AsyncDisposable {
  readonly #context: ExecutorContext;
  /** By the id of their environment. */
  readonly #workspaces = new Map<string, Workspace>();
  #turn: Promise<void> | undefined;
  #endTurn: (() => void) | undefined;
  #lastRun: Promise<unknown> = Promise.resolve();

  constructor(context: ExecutorContext) {
    this.#context = context;
  }

  /** A tree's suites, outermost first. A `command` takes the place of `test.command`. */
  async suites(tree: TreeId, command?: Config["test"]["command"]): Promise<Suite[]> {
    const { treeOf, config } = this.#context;
    const { findSuites } = await import("./suites/find.ts");
    return findSuites(treeOf(tree), { ...config.test, ...(command && { command }) });
  }

  /** Runs a suite on a clean copy of a tree, unless an earlier run has the answer. */
  run(request: TestRequest): Promise<SuiteRun> {
    const run = this.#lastRun.then(
      async () => (!request.fresh && (await this.recall(request))) || this.#runNow(request),
    );
    this.#lastRun = run.catch(() => undefined);
    return run;
  }

  /** What an earlier run says of a request, if one does. This runs nothing. */
  async recall({ tree, suite, select }: TestRequest): Promise<SuiteRun | undefined> {
    const { workspaces, shared, onInput } = this.#context;
    const environment = await workspaces.environmentOf(tree);
    const earlier = await shared.history.find({ tree, suite, select, environment: environment.id });
    for (const input of earlier?.inputs ?? []) onInput(input);
    return earlier?.run;
  }

  /** Holds a workspace for many runs of a suite, each of which really runs. A gate may hold several at once. */
  async open(tree: TreeId, suite: Suite): Promise<TestSession> {
    await this.takeTurn();
    const { TestSession } = await import("./session.ts");
    return new TestSession(await this.#context.workspaces.acquire({ tree }), tree, suite);
  }

  /**
   * The project's code may hold a port or a database, so one gate runs it at a time. This waits for the gates that
   * asked earlier to end. `run` and `open` call it, and so must a gate that starts the project's code in another way.
   */
  takeTurn(): Promise<void> {
    if (this.#turn) return this.#turn;
    const { shared } = this.#context;
    const ended = new Promise<void>((resolve) => {
      this.#endTurn = resolve;
    });
    this.#turn = shared.lastTurn;
    shared.lastTurn = this.#turn.then(() => ended);
    return this.#turn;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#lastRun;
    this.#endTurn?.();
    for (const workspace of this.#workspaces.values()) await workspace[Symbol.asyncDispose]();
  }

  async #runNow({ tree, suite, select, describe }: TestRequest): Promise<SuiteRun> {
    const { config, shared, progress } = this.#context;
    await this.takeTurn();
    const { TestSession } = await import("./session.ts");
    const workspace = await this.#checkOut(tree);
    const session = new TestSession(workspace, tree, suite);
    progress(describe?.(session.command) ?? `running ${session.command}`);
    const run = await session.run({ select, timeoutMs: config.test.timeout * 1000 });
    const key = { tree, suite, select, environment: workspace.environment.id };
    await shared.history.add(key, { run, inputs: workspace.inputs() });
    return run;
  }

  async #checkOut(tree: TreeId): Promise<Workspace> {
    const { workspaces } = this.#context;
    const environment = await workspaces.environmentOf(tree);
    const held = this.#workspaces.get(environment.id);
    await held?.checkout(tree);
    const workspace = held ?? (await workspaces.acquire({ tree, environment }));
    this.#workspaces.set(environment.id, workspace);
    return workspace;
  }
}
