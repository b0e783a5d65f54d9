import { NAME_SEPARATOR } from "../../../projects/shell-words.ts";
import type { ReportedTest, RunnerReport } from "../runner.ts";

const TEST_POINT = /^\s*(?<not>not )?ok(?: \d+)?(?: -)?(?: (?<title>.*))?$/;
const DIRECTIVE = /(^|\s)#\s*(skip|todo)/i;
const PLAN = /^1\.\.(\d+)/;

/** Whether a command's output is TAP, rather than text that happens to say "ok". */
export function isTap(output: string): boolean {
  return /^TAP version \d+/m.test(output) || (/^1\.\.\d+/m.test(output) && /^(not )?ok \d/m.test(output));
}

/** Reads the Test Anything Protocol. A comment names the points after it, as tape writes them. */
export function readTap(output: string): RunnerReport {
  const lines = output.split(/\r?\n/);
  const tests: ReportedTest[] = [];
  let heading = "";
  let planned: number | undefined;
  let outerPoints = 0;
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] ?? "";
    const plan = PLAN.exec(line);
    // A script may print several streams, one after another.
    if (plan) planned = (planned ?? 0) + Number(plan[1]);
    if (line.startsWith("# ")) heading = line.slice(2).replace(/^Subtest: /, "");
    const point = TEST_POINT.exec(line)?.groups;
    if (!point || !/ok \d|^not ok/.test(line)) continue;

    if (!line.startsWith(" ")) outerPoints += 1;
    const diagnostics = diagnosticsAt(lines, index + 1);
    index += diagnostics.length;
    tests.push(toResult(heading, point.title ?? "", point.not === undefined, diagnostics));
  }
  return { tests, crashed: planned !== outerPoints || /^Bail out!/m.test(output) };
}

/** The YAML block that starts at a line, with its fences. */
function diagnosticsAt(lines: readonly string[], start: number): string[] {
  const indent = /^(\s+)---$/.exec(lines[start] ?? "")?.[1];
  if (!indent) return [];
  return lines.slice(start, Math.max(start, lines.indexOf(`${indent}...`, start) + 1));
}

function toResult(
  heading: string,
  title: string,
  isOk: boolean,
  diagnostics: readonly string[],
): ReportedTest {
  const ownName = title.replace(/\s+# time=.*/, "");
  const name = [...new Set([heading, ownName])].filter(Boolean).join(NAME_SEPARATOR);
  if (DIRECTIVE.test(title)) return { name, status: "skipped" };
  if (isOk) return { name, status: "passed" };
  const told = diagnostics.slice(1, -1).filter((line) => !/^\s*duration_ms:/.test(line));
  const indent = told[0]?.search(/\S/) ?? 0;
  const message = told.map((line) => line.slice(indent)).join("\n");
  return { name, status: "failed", message: withoutOwnStack(message, ownName) };
}

/** For a plain mismatch, tape makes up an error from the title. Its stack only repeats what `at` says. */
function withoutOwnStack(message: string, title: string): string {
  const [told = "", stack = ""] = message.split(/^stack: \|-\n/m);
  const isMadeUp = /^at: /m.test(told) && stack.trimStart().startsWith(`Error: ${title}\n`);
  return isMadeUp ? told.trimEnd() : message;
}
