import type { ProgressEvent } from "../../core/verdict.ts";
import { isLive } from "../terminal.ts";
import type { ProgressState } from "./display.ts";
import { liveDisplay } from "./live.ts";
import { plainDisplay } from "./plain.ts";

export interface ProgressReporter {
  onEvent(event: ProgressEvent): void;
  /** Call this before printing anything else. Calling it again does nothing. */
  stop(): void;
}

const TICK_MS = 80;

/** Shows on `stream` what a run is doing: a live block on a terminal, and sparse lines elsewhere. */
export function startProgress(stream: NodeJS.WriteStream): ProgressReporter {
  const display = isLive(stream) ? liveDisplay(stream) : plainDisplay(stream);
  const since = performance.now();
  const board: ProgressState = { since, lastEventAt: since, planned: [], running: new Map(), finished: [] };
  const timer = setInterval(() => display.update(board), TICK_MS).unref();
  let isStopped = false;

  return {
    onEvent(event) {
      if (isStopped) return;
      record(board, event);
      // A gate that keeps the event loop busy holds up the timer, but not its own events.
      display.update(board);
    },
    stop() {
      isStopped = true;
      clearInterval(timer);
      display.clear();
    },
  };
}

function record(board: ProgressState, event: ProgressEvent): void {
  board.lastEventAt = performance.now();
  switch (event.kind) {
    case "planned":
      board.planned = event.gates;
      break;
    case "started":
      board.running.set(event.gate, { gate: event.gate, since: performance.now(), doing: "running" });
      break;
    case "step": {
      const activity = board.running.get(event.gate);
      if (activity) activity.doing = event.doing;
      break;
    }
    case "finished":
      board.running.delete(event.row.gate);
      board.finished.push(event.row);
      break;
  }
}
