/** One question for a model. Every backend can answer every task. */
export interface Task {
  /** Stable for the same question about the same trees. */
  id: string;
  kind: "review" | "verify" | "recheck" | "oversee" | "smoke" | "draft-test" | "judge" | "build" | "baseline";
  pass: string;
  cycle: number;
  prompt: string;
  /** The JSON Schema of the reply. */
  schema: Record<string, unknown>;
  /** For `verify` and `recheck`: the claim to check. */
  finding?: Record<string, unknown>;
}
