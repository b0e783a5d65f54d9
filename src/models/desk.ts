import type { Config } from "../config/config.ts";
import type { TreeId } from "../core/change.ts";
import type { Reading } from "../core/review/json.ts";
import type { Task } from "../core/task.ts";
import type { Repository } from "../platform/git/repository.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { Store } from "../platform/store.ts";
import type { Workspace } from "../platform/workspace/workspace.ts";
import type { FailureKind, Tokens } from "./model.ts";

export type Answer<T> =
  /** `tokens` is what its replies cost, unless it was remembered. */
  | { kind: "answered"; value: T; model: string; tokens?: Tokens }
  /** The task awaits the user's own agent. */
  | { kind: "waiting" }
  /** `cause` is for the user, with the remedy. */
  | { kind: "failed"; why: FailureKind | "unusable" | "budget"; cause: string };

export interface AskOptions {
  /** A name under `models`. By default, the reviewer. */
  model?: string;
  /** The model gets the prompt and nothing else: no tools, and no copy of the repository. */
  isolated?: boolean;
}

/**
 * Where gates put questions to models. Secrets are masked on the way out, usable replies are remembered by task
 * and model, unusable ones are retried, and every call is counted against `review.budget`.
 */
export interface Desk {
  ask<T>(task: Task, read: (reply: string) => Reading<T>, options?: AskOptions): Promise<Answer<T>>;
  /** The calls of this run. A remembered reply costs none. */
  readonly usage: { calls: number; tokens: Tokens };
  /** The labels of the models that have answered. */
  readonly models: ReadonlySet<string>;
  /** Whether any answer came from the agent that is also at work on the change. */
  readonly selfReviewed: boolean;
  /** What the user should know about how a model was run. */
  readonly warnings: ReadonlySet<string>;
}

/** The part of a gate's context that models need. */
export interface DeskContext {
  config: Config;
  repository: Repository;
  base: Tree;
  head: Tree;
  cache: Store;
  withWorkspace<T>(tree: TreeId, use: (workspace: Workspace) => Promise<T>): Promise<T>;
  progress(doing: string): void;
  signal: AbortSignal;
}
