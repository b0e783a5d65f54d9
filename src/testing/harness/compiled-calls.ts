// Replays calls to compiled code, as a `Replayer`. Each function has a process of its own, which is replaced when a
// call hangs or ends it, since neither Go nor Rust can stop a call from within.
//
// A line of the input is a function's key, a tab, and its arguments. The function's program reads all of its lines of
// arguments, prints MARK alone, and then prints MARK and an outcome for each.
import { spawn } from "node:child_process";
import fs from "node:fs";
import { createInterface } from "node:readline";
import type { Outcome } from "../../core/behaviour/value.ts";
import { groupBy } from "../../core/lists.ts";
import { linesOf } from "../../core/text.ts";

const MARK = "proofmark-outcome:";
const START_MS = 4000;
const CALL_MS = 600;
/** A function's remaining calls are skipped once it has lost this much time to calls that had no outcome. */
const MOST_WASTED_MS = 1200;
/** No core dumps, and half a gigabyte of memory where the system can limit it. */
const LIMITED = 'ulimit -c 0; ulimit -d 524288 2>/dev/null; exec "$@"';
const MISSING = "the build of its tests leaves it out";

const skipped = (reason: string): string => JSON.stringify({ kind: "skipped", reason } satisfies Outcome);

/** Yields outcomes for as long as one process lasts, and returns why it ended. */
async function* runOnce(command: string[], calls: string[]): AsyncGenerator<string, string> {
  const child = spawn("/bin/sh", ["-c", LIMITED, "sh", ...command]);
  const closed = new Promise((resolve) => child.on("close", resolve));
  let reason = "it ends the process";
  child.stderr.on("data", (text: Buffer) => {
    if (/out of memory|allocate memory|memory allocation/.test(`${text}`)) reason = "it uses too much memory";
    if (/stack overflow/.test(`${text}`)) reason = "it overflows the stack";
  });
  child.stdin.on("error", () => child.kill("SIGKILL")).end(calls.map((call) => `${call}\n`).join(""));
  const stop = (): void => {
    reason = "it did not end in time";
    child.kill("SIGKILL");
  };
  let timer = setTimeout(stop, START_MS);
  let hasStarted = false;
  for await (const line of createInterface({ input: child.stdout })) {
    if (!line.startsWith(MARK)) continue;
    clearTimeout(timer);
    if (hasStarted) yield line.slice(MARK.length);
    hasStarted = true;
    timer = setTimeout(stop, CALL_MS);
  }
  await closed;
  clearTimeout(timer);
  return !hasStarted && child.exitCode === 0 ? MISSING : reason;
}

/** Yields an outcome for each call in turn, and never ends. */
async function* outcomesOf(command: string[] | undefined, calls: string[]): AsyncGenerator<string, never> {
  let reason = MISSING;
  for (let done = 0, wastedMs = 0; command && wastedMs < MOST_WASTED_MS; done++) {
    const run = runOnce(command, calls.slice(done));
    let askedAt = performance.now();
    let next = await run.next();
    for (; !next.done; done++) {
      yield next.value;
      askedAt = performance.now();
      next = await run.next();
    }
    wastedMs += performance.now() - askedAt;
    reason = next.value;
    if (reason === MISSING) break;
    yield skipped(reason);
  }
  for (;;) yield skipped(reason);
}

async function main([table = "", input = "", output = ""]: string[]): Promise<void> {
  const commands = new Map<string, string[]>(JSON.parse(table));
  const calls = linesOf(fs.readFileSync(input, "utf8")).map((line) => {
    const tab = line.lastIndexOf("\t");
    return { key: line.slice(0, tab), args: line.slice(tab + 1) };
  });
  const streams = new Map<string, AsyncGenerator<string, never>>();
  for (const [key, own] of groupBy(calls, (call) => call.key)) {
    const lines = own.map(({ args }) => args);
    streams.set(key, outcomesOf(commands.get(key), lines));
  }
  const outcomes = fs.openSync(output, "a");
  for (const { key } of calls) fs.writeSync(outcomes, `${(await streams.get(key)?.next())?.value}\n`);
}

void main(process.argv.slice(2));
