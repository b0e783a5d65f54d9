import { clip } from "../../core/text.ts";

const MOST_LINES = 3;
const LONGEST = 400;
const SEARCHED_LINES = 200;

const STACK_FRAME = /^\s+at /;
/** Node reports an uncaught error as: the line of source, carets under it, the error, its stack, and this. */
const NODE_VERSION = /^Node\.js v\d/;
const CARETS = /^\s*\^+\s*$/;
const AFTER_THROWN_VALUE = /^\(Use `node --trace-uncaught/;

/** The part of a program's output that most likely says why it ended, on one line. */
export function failureSummary(output: string): string {
  const lines = output
    .split("\n")
    .slice(-SEARCHED_LINES)
    .filter((line) => line.trim());
  const crash = nodeCrashIn(lines);
  if (crash.length > 0) return clip(crash.slice(0, MOST_LINES).join(" "), LONGEST);
  const said = lines.filter((line) => !STACK_FRAME.test(line));
  return said.slice(-MOST_LINES).join(" ").slice(-LONGEST);
}

/** The lines of the uncaught error that ended a Node program; none if there was no such error. */
function nodeCrashIn(lines: readonly string[]): string[] {
  const end = lines.findLastIndex((line) => NODE_VERSION.test(line));
  const carets = lines.findLastIndex((line, index) => index < end && CARETS.test(line));
  if (carets < 0) return [];
  const report = lines.slice(carets + 1, end);
  const stack = report.findIndex((line) => STACK_FRAME.test(line) || AFTER_THROWN_VALUE.test(line));
  return stack < 0 ? report : report.slice(0, stack);
}
