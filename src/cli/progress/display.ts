import type { GateName } from "../../core/gates.ts";
import type { GateRow } from "../../core/verdict.ts";

/** Something under way. `since` is a reading of `performance.now()`. */
export interface GateActivity {
  gate: string;
  since: number;
  doing: string;
}

/** Where a run stands. */
export interface ProgressState {
  since: number;
  lastEventAt: number;
  planned: GateName[];
  running: Map<GateName, GateActivity>;
  finished: GateRow[];
}

export interface ProgressDisplay {
  /** Called at every event and many times a second. */
  update(board: ProgressState): void;
  clear(): void;
}

/** The running gates, or the run itself while there is none. */
export function activitiesOf(board: ProgressState): GateActivity[] {
  if (board.running.size > 0) return [...board.running.values()];
  const doing = board.planned.length === 0 ? "reading the change" : "working";
  return [{ gate: "proofmark", since: board.lastEventAt, doing }];
}
