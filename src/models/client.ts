import type { Config } from "../config/config.ts";
import type { TreeId } from "../core/change.ts";
import type { Task } from "../core/task.ts";
import type { Repository } from "../platform/git/repository.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { CacheStore } from "../platform/store.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { ModelFailureKind, TokenCounts } from "./model.ts";
import type { ParsedReply } from "./reply-json.ts";

export type ModelAnswer<T> =
  /** `tokens` is what its replies cost, unless it was remembered. */
  | { kind: "answered"; value: T; model: string; tokens?: TokenCounts }
  /** The task awaits the user's own agent. */
  | { kind: "waiting" }
  /** `cause` is for the user, with the remedy. */
  | { kind: "failed"; why: ModelFailureKind | "unusable" | "budget"; cause: string };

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
export interface ModelClient {
  ask<T>(task: Task, read: (reply: string) => ParsedReply<T>, options?: AskOptions): Promise<ModelAnswer<T>>;
  /** The calls of this run. A remembered reply costs none. */
  readonly usage: { calls: number; tokens: TokenCounts };
  /** The labels of the models that have answered. */
  readonly models: ReadonlySet<string>;
  /** Whether any answer came from the agent that is also at work on the change. */
  readonly selfReviewed: boolean;
  /** What the user should know about how a model was run. */
  readonly warnings: ReadonlySet<string>;
}

/** The part of a gate's context that models need. */
export interface ModelContext {
  config: Config;
  repository: Repository;
  base: Tree;
  head: Tree;
  cache: CacheStore;
  withWorkspace<T>(tree: TreeId, use: (workspace: Workspace) => Promise<T>): Promise<T>;
  progress(doing: string): void;
  signal: AbortSignal;
}
