import { clip, squeeze } from "../../core/text.ts";
import type { GateRow } from "../../core/verdict.ts";
import { sanitizeLine } from "../../reports/sanitize.ts";
import { MARKS, paint, type TerminalStyle, type TerminalTone } from "../../reports/text/style.ts";
import { duration } from "../../reports/wording.ts";
import { activitiesOf, type GateActivity, type ProgressDisplay, type ProgressState } from "./display.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 80;
/** A run that ends sooner draws nothing, so it does not flicker. */
const FIRST_FRAME_MS = 150;

const ERASE_BELOW = "\x1b[J";
// Wide characters would wrap a line that fits by its length, and leave a row that is never erased.
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";

interface Line {
  symbol: string;
  tone: TerminalTone;
  gate: string;
  time: string;
  text: string;
}

/** A block that redraws itself. The cursor is never hidden, so even a kill leaves the terminal as it was. */
export function liveDisplay(stream: NodeJS.WriteStream): ProgressDisplay {
  let height = 0;
  let drawnFrame = -1;
  const rewind = (): string => (height > 0 ? `\r\x1b[${height}A${ERASE_BELOW}` : "");

  return {
    update(board) {
      const elapsed = performance.now() - board.since;
      const frame = Math.floor(elapsed / FRAME_MS);
      if (elapsed < FIRST_FRAME_MS || frame === drawnFrame) return;
      // The cursor cannot go back up to a row that has scrolled off the screen.
      const room = Math.max((stream.rows || 24) - 1, 1);
      const rows = draw(board, frame, { colour: true, width: stream.columns || 80 }).slice(-room);
      stream.write(`${rewind()}${WRAP_OFF}${rows.join("\n")}\n${WRAP_ON}`);
      height = rows.length;
      drawnFrame = frame;
    },
    clear() {
      if (height > 0) stream.write(rewind());
      height = 0;
    },
  };
}

function draw(board: ProgressState, frame: number, style: TerminalStyle): string[] {
  const lines = [
    ...board.finished.filter((row) => row.result !== "SKIP").map(finishedLine),
    ...activitiesOf(board).map((activity) => runningLine(activity, frame)),
  ];
  const column = Math.max(...board.planned.map((gate) => gate.length), 0);
  return lines.map(({ symbol, tone, gate, time, text }) => {
    const rest = `${gate.padEnd(column)}  ${time.padStart(6)}  ${sanitizeLine(squeeze(text))}`;
    return `  ${paint(style, tone, symbol)} ${clip(rest, Math.max(style.width - "  ✓  ".length, 1))}`;
  });
}

function finishedLine(row: GateRow): Line {
  const time = row.cached ? "cached" : duration(row.ms);
  return { ...MARKS[row.result], gate: row.gate, time, text: row.reason ?? row.summary ?? "" };
}

function runningLine({ gate, since, doing }: GateActivity, frame: number): Line {
  const elapsed = performance.now() - since;
  const time = elapsed < 1000 ? "" : duration(elapsed);
  return { symbol: SPINNER.charAt(frame % SPINNER.length), tone: "cyan", gate, time, text: doing };
}
