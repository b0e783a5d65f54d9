import type { Config } from "../config/config.ts";
import type { Recording } from "../core/behaviour/value.ts";
import type { TreeId } from "../core/change.ts";
import { deferred } from "../core/deferred.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { CacheStore } from "../platform/store.ts";
import type { IgnoredCandidates } from "../workspace/ignored.ts";
import type { Workspace, WorkspaceRequest, Workspaces } from "../workspace/workspace.ts";
import type { Pace } from "./pace.ts";
import type { RunHistory, RunKey } from "./run-history.ts";
import type { TestSelection } from "./runners/runner.ts";
import type { TestSession } from "./session.ts";
import type { Suite, SuiteRun } from "./suites/suite.ts";

const NEEDED_FILES = "ignored files that the tests need";

export interface TestRequest {
  tree: TreeId;
  suite: Suite;
  select?: TestSelection;
  /** The suite must really run, as when a failure is tried again. */
  fresh?: boolean;
  /** The ignored files to bring into the copy, in place of those that the tests are known to need. */
  ignoredFiles?: readonly string[];
  /** The tree on which the same tests have run. Far more time than they took there counts as a hang. */
  pacedBy?: TreeId;
  /** Failures are what the caller hopes for, so they too are kept for later verdicts, with the gist of each message. */
  keepsFailures?: boolean;
  /** Words the progress message, given the suite's command. */
  describe?(command: string): string;
}

/** What the executors of one verdict's gates have in common. */
export interface SharedTestState {
  history: RunHistory;
  /** Settles when the last gate that asked for a turn has ended it. */
  lastTurn: Promise<void>;
  /** The calls that the head's tests make, by the function that is called. */
  recordings: Map<string, Recording>;
  /** The ignored files that the tests are known to need, once they have been read. */
  ignoredFiles?: readonly string[];
}

export interface ExecutorContext {
  config: Config;
  treeOf(id: TreeId): Tree;
  workspaces: Workspaces;
  cache: CacheStore;
  shared: SharedTestState;
  /** Hears of the files outside the tree that a remembered run depends on. */
  onInput(file: string): void;
  progress(doing: string): void;
}

/**
 * The one way for a gate to run the project's tests. Each gate has its own, which keeps its workspaces
 * until its turn ends. The runners' code loads on first use, since a scan needs none.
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

  get recordings(): SharedTestState["recordings"] {
    return this.#context.shared.recordings;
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
    // The caller hears of a failure. The queue only needs to know that the run has ended.
    this.#lastRun = run.catch(() => undefined);
    return run;
  }

  /** What an earlier run says of a request, if one does. This runs nothing. */
  async recall(request: TestRequest): Promise<SuiteRun | undefined> {
    const { shared, onInput } = this.#context;
    const earlier = await shared.history.find(await this.#keyOf(request));
    for (const input of earlier?.inputs ?? []) onInput(input);
    return earlier?.run;
  }

  /** Takes a run that was made in `workspace` by other means as the answer to a request. */
  async adopt(request: TestRequest, made: SuiteRun, workspace: Workspace): Promise<SuiteRun> {
    const run = {
      ...made,
      ignoredFiles: workspace.included(),
      metInstalledSnapshot: workspace.hasInstalledSnapshot(),
    };
    const { shared, cache } = this.#context;
    await shared.history.add(await this.#keyOf(request), { run, inputs: workspace.inputs() });
    if (run.end === "exited" && !run.crashed && !request.pacedBy && !request.select?.lean)
      await cache.set(paceKeyOf(request), { ms: run.ms, runners: run.runners } satisfies Pace);
    return run;
  }

  /** How long a run like this one may take, by its own time or else by that of the last such run on any tree. */
  async limitFor(request: TestRequest): Promise<number | undefined> {
    const { cache, config } = this.#context;
    const run = await this.recall(request);
    const pace = run?.end === "exited" && !run.crashed ? run : await cache.get<Pace>(paceKeyOf(request));
    return pace && (await import("./pace.ts")).limitAfter(pace, request.suite, config);
  }

  /** Holds a workspace for many runs of a suite, each of which really runs. A gate may hold several at once. */
  async open(
    tree: TreeId,
    suite: Suite,
    purpose: WorkspaceRequest["purpose"] = "suite",
  ): Promise<TestSession> {
    const { workspaces } = this.#context;
    // Calls are made in a sandbox, and start no test.
    if (purpose !== "calls" && purpose !== "former-calls") await this.takeTurn();
    const { TestSession } = await import("./session.ts");
    const environment = await workspaces.environmentOf(tree, suite);
    const workspace = await workspaces.acquire({
      tree,
      environment,
      ignoredFiles: await this.ignoredFiles(),
      purpose,
    });
    return new TestSession(workspace, tree, suite);
  }

  /** The ignored files that every run gets, because tests have failed without them. */
  async ignoredFiles(): Promise<readonly string[]> {
    const { shared, cache } = this.#context;
    shared.ignoredFiles ??= (await cache.get<string[]>(NEEDED_FILES)) ?? [];
    return shared.ignoredFiles;
  }

  /** Adds to `ignoredFiles`, for the other gates and for later verdicts. */
  async addIgnoredFiles(files: readonly string[]): Promise<void> {
    const { shared, cache } = this.#context;
    shared.ignoredFiles = [...(await this.ignoredFiles()), ...files].sort();
    await cache.set(NEEDED_FILES, shared.ignoredFiles);
  }

  /** The ignored files of the user's checkout that a run of the suite does not get. */
  async missingIgnored(tree: TreeId, suite: Suite): Promise<IgnoredCandidates> {
    return (await this.#checkOut(await this.#keyOf({ tree, suite }))).missingIgnored();
  }

  /**
   * The project's code may hold a port or a database, so one gate runs it at a time. This waits for the gates that
   * asked earlier to end their turns. `run` and `open` call it, and so must a gate that starts the project's code in another way.
   */
  takeTurn(): Promise<void> {
    if (this.#turn) return this.#turn;
    const { shared } = this.#context;
    const { promise: ended, resolve } = deferred<void>();
    this.#endTurn = resolve;
    this.#turn = shared.lastTurn;
    shared.lastTurn = this.#turn.then(() => ended);
    return this.#turn;
  }

  /** Frees the workspaces for the next gate, and lets it go on. A later run waits for a new turn. */
  async endTurn(): Promise<void> {
    await this.#lastRun;
    try {
      for (const workspace of this.#workspaces.values()) await workspace[Symbol.asyncDispose]();
    } finally {
      this.#workspaces.clear();
      this.#turn = undefined;
      this.#endTurn?.();
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.endTurn();
  }

  async #keyOf(request: TestRequest): Promise<RunKey> {
    const environment = await this.#context.workspaces.environmentOf(request.tree, request.suite);
    return { ...request, environment, ignoredFiles: request.ignoredFiles ?? (await this.ignoredFiles()) };
  }

  async #runNow(request: TestRequest): Promise<SuiteRun> {
    const { tree, suite, select, pacedBy, describe } = request;
    const { config, progress } = this.#context;
    await this.takeTurn();
    const { TestSession } = await import("./session.ts");
    const workspace = await this.#checkOut(await this.#keyOf(request));
    const session = new TestSession(workspace, tree, suite);
    progress(describe?.(session.command) ?? `running ${session.command}`);
    const timeoutMs = config.test.timeout * 1000;
    const limitMs = (pacedBy && (await this.limitFor({ tree: pacedBy, suite, select }))) || timeoutMs;
    const run = await session.run({ select, timeoutMs: limitMs });
    return this.adopt(request, limitMs < timeoutMs ? { ...run, limitMs } : run, workspace);
  }

  async #checkOut({ tree, environment, ignoredFiles }: RunKey): Promise<Workspace> {
    const held = this.#workspaces.get(environment.id);
    await held?.checkout(tree, ignoredFiles);
    const workspace =
      held ?? (await this.#context.workspaces.acquire({ tree, environment, ignoredFiles, purpose: "suite" }));
    this.#workspaces.set(environment.id, workspace);
    return workspace;
  }
}

function paceKeyOf({ suite: { origin, dir, script }, select }: TestRequest): unknown {
  return ["pace", origin, dir, script, select?.files, select?.names];
}
