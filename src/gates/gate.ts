import type { Config } from "../config/config.ts";
import type { Change } from "../core/change.ts";
import type { Finding } from "../core/finding.ts";
import type { GateName, GateResult } from "../core/gates.ts";
import type { Share } from "../core/shard.ts";
import type { Task } from "../core/task.ts";
import type { Waiver } from "../core/waiver.ts";
import type { Repository } from "../platform/git/repository.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { CacheStore } from "../platform/store.ts";
import type { TestExecutor } from "../testing/executor.ts";
import type { Workspaces } from "../workspace/workspace.ts";

/** All that a gate may use besides the change. */
export interface GateContext {
  config: Config;
  repository: Repository;
  base: Tree;
  head: Tree;
  /** Every file is judged as if new, by the head's own rules: `--full`. */
  isAudit?: boolean;
  /** Copies of a tree, outside the repository, for running the project's tools in. */
  workspaces: Workspaces;
  /** Runs the project's tests, and shares each run with the other gates. */
  tests: TestExecutor;
  /** For partial results worth keeping between runs. It finds nothing under `--no-cache`. */
  cache: CacheStore;
  /** The gates of this run that this one waited for. */
  after: readonly GateName[];
  /** The gates of this run that wait for this one, and are not known to be skipped. */
  before: readonly GateName[];
  /** What the gates that ran before this one found. */
  earlier: readonly Finding[];
  /** The waivers in force. Only the review needs them: the pipeline applies them to other gates' results. */
  waivers: readonly Waiver[];
  /** For a gate whose work is divided between shards, the one whose share it is to do. */
  share?: Share;
  /** Tells the user what the gate is busy with: "running eslint". */
  progress(doing: string): void;
  /** Says that the gate is done with the project's tests, and what it has found so far. The gates that overlap it start. */
  handOver(soFar: GateResult["findings"]): Promise<void>;
  /** Hears each task for a model. */
  onTask?: (task: Task) => void;
  signal: AbortSignal;
}

/** A check of a change. One that throws is reported as ERROR, with the message as its reason. */
export type Gate = (change: Change, context: GateContext) => Promise<GateResult>;

/** The two arguments of a gate, for passing on as one. */
export interface GateInput {
  change: Change;
  context: GateContext;
}
