import { isPostponed } from "../../core/policy.ts";
import { clip, squeeze } from "../../core/text.ts";
import { sanitizeLine } from "../../reports/sanitize.ts";
import { duration } from "../../reports/wording.ts";
import { activitiesOf, type GateActivity, type ProgressDisplay } from "./display.ts";

/** A gate says nothing for this long after it starts, and after each of its lines. */
const QUIET_MS = 2_000;
/** The longest silence, when there is no news. */
const HEARTBEAT_MS = 10_000;
const LONGEST_STEP = 200;

/** Lines for a log or a hook: none for a quick gate, and enough for a slow one never to look hung. */
export function plainDisplay(stream: NodeJS.WriteStream): ProgressDisplay {
  const told = new Map<string, { at: number; doing: string }>();

  function say(gate: string, text: string): void {
    stream.write(`[${gate}] ${sanitizeLine(text)}\n`);
  }

  function isDue({ gate, since, doing }: GateActivity, now: number): boolean {
    const last = told.get(gate);
    if (!last) return now - since >= QUIET_MS;
    return now - last.at >= (last.doing === doing ? HEARTBEAT_MS : QUIET_MS);
  }

  return {
    update(board) {
      const now = performance.now();
      for (const row of board.finished) {
        const outcome = isPostponed(row) ? "out of time after" : `${row.result} in`;
        if (told.delete(row.gate)) say(row.gate, `${outcome} ${duration(row.ms)}`);
      }
      for (const activity of activitiesOf(board).filter((each) => isDue(each, now))) {
        const { gate, since, doing } = activity;
        say(gate, `${clip(squeeze(doing), LONGEST_STEP)} (${duration(now - since)})`);
        told.set(gate, { at: now, doing });
      }
    },
    clear() {},
  };
}
