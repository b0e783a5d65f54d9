import type { Task } from "../core/task.ts";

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

/** Something that an API model may call before it answers. A bad call gets a refusal, in words for the model. */
export interface ModelTool {
  name: string;
  description: string;
  schema: Record<string, unknown>;
  use(input: unknown): Promise<string>;
}

export interface OpenModelOptions {
  /** Where a command or an agent CLI runs. */
  cwd: string;
  /** An agent CLI is to have no tools. */
  isolated?: boolean;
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
