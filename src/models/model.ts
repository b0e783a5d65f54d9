import type { CalledModelSettings, Config } from "../config/config.ts";
import type { Task } from "../core/task.ts";
import type { Repository } from "../platform/git/repository.ts";
import type { Tree } from "../platform/git/tree.ts";
import type { CacheStore } from "../platform/store.ts";
import type { Workspaces } from "../workspace/workspace.ts";

export interface TokenCounts {
  input: number;
  output: number;
}

export interface ModelReply {
  text: string;
  /** Zero where the backend does not count them. */
  tokens: TokenCounts;
}

export interface Model {
  /** For reports: "anthropic/claude-x", "command:my-reviewer.mjs". */
  label: string;
  /** A whole, non-empty reply. Rejects with a ModelError, or with the signal's reason once it aborts. */
  answer(task: Task, signal: AbortSignal): Promise<ModelReply>;
}

/** Something that a model may call before it answers. A bad call gets a refusal, in words for the model. */
export interface ModelTool {
  name: string;
  description: string;
  schema: Record<string, unknown>;
  use(input: unknown): Promise<string>;
}

export interface OpenModelOptions {
  /** Where a command runs. */
  cwd: string;
  /** All that an API model or an agent CLI can see of the repository. */
  tools?: readonly ModelTool[];
  /** Whether the budget has so many tokens left. */
  canAfford?: (tokens: number) => boolean;
  /** Told the cause and the wait before each new attempt at a call. */
  onRetry?: (why: string) => void;
}

export type ModelFailureKind =
  | "auth"
  | "quota"
  | "rate-limit"
  | "unavailable"
  | "timeout"
  | "context-length"
  | "not-found"
  | "bad-request"
  | "bad-response"
  | "refused"
  | "cut-off"
  | "empty"
  | "crashed";

/** A model gave no usable reply. The message holds the cause and the remedy, and never a key. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly kind: ModelFailureKind;
  /** What the failed call cost, as far as the provider said. */
  readonly tokens: TokenCounts;

  constructor(kind: ModelFailureKind, message: string, tokens: TokenCounts = { input: 0, output: 0 }) {
    super(message);
    this.kind = kind;
    this.tokens = tokens;
  }
}

export type ModelAnswer<T> =
  /** `tokens` is what its replies cost, unless it was remembered. */
  | { kind: "answered"; value: T; model: string; tokens?: TokenCounts }
  /** The task awaits the user's own agent. */
  | { kind: "waiting" }
  /** `cause` is for the user, with the remedy. */
  | { kind: "failed"; why: ModelFailureKind | "unusable" | "budget"; cause: string };

/** The part of a gate's context that models need. */
export interface ModelContext {
  config: Config;
  repository: Repository;
  base: Tree;
  head: Tree;
  cache: CacheStore;
  workspaces: Workspaces;
  progress(doing: string): void;
  onTask?: (task: Task) => void;
  signal: AbortSignal;
}

const DEFAULT_SECONDS = 300;

/** The time allowed for one call. */
export function timeoutMs({ timeout = DEFAULT_SECONDS }: CalledModelSettings): number {
  return Math.ceil(timeout * 1000);
}
