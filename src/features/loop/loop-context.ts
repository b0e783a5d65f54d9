import type { Config } from "../../config/config.ts";
import type { TreeId } from "../../core/change.ts";
import type { Task } from "../../core/task.ts";
import type { ProgressEvent, Status, Verdict } from "../../core/verdict.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { ItemEvidence } from "../evidence/record.ts";
import type { Feature } from "../locate.ts";
import type { LoopJournal } from "./journal.ts";

/** What the steps of one run of the loop share. */
export interface LoopContext {
  feature: Feature;
  repository: Repository;
  builder: NonNullable<Config["builder"]>;
  journal: LoopJournal;
  /** For every run of the gates. */
  judgeOptions: { cwd: string; signal?: AbortSignal; onProgress?: (event: ProgressEvent) => void };
  /** Whether to go past the loop stage's prerequisites. */
  force: boolean | undefined;
  /** The caller commits the stage once it is complete, together with its verification. */
  leavesStageCommit: boolean;
  warnings: string[];
  say(line: string): void;
}

/** The loop cannot go on for now. The item's work stays in the working tree. */
export interface LoopPause {
  kind: "paused";
  status: Extract<Status, "waiting" | "error">;
  reason: string;
  verdict?: Verdict;
  /** The task to build the item, where the agent is the builder. */
  task?: Task;
}

export type ItemOutcome =
  | { kind: "passed"; tree: TreeId; evidence: ItemEvidence }
  /** Worth another try. */
  | { kind: "setback"; reason: string }
  | { kind: "blocked"; reason: string }
  | LoopPause;
