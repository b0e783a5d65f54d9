import { isJavaScript } from "../../projects/javascript.ts";
import {
  NAME_SEPARATOR,
  namePattern,
  type ShellWord,
  withoutFlags,
  withoutTargets,
  words,
} from "../../projects/shell-words.ts";
import { readResultLines } from "./formats/result-lines.ts";
import { GRACE_MS, type Runner } from "./runner.ts";

/** Node tells nothing of a file's top-level code and hooks, which may still be at work after its last test. */
const PATIENCE_MS = 4 * GRACE_MS;

/** Node 20's built-in reporters do not say which file a passing test is in. */
const REPORTER = `
import fs from "node:fs";
import path from "node:path";

const isWholeFile = (data) => data.nesting === 0 && path.resolve(data.name) === data.file;
const hasFailed = new Set();
const wasEnded = new Set();
/** By file, the tests that are declared and not yet over. */
const pending = new Map();
const timers = new Map();

const children = () => process._getActiveHandles().filter(({ spawnargs }) => spawnargs);

/** Before version 26, Node holds back what a file said before its turn came, until that file says something more. */
const nudge = setInterval(() => {
  for (const child of children()) child.stderr?.emit("data", Buffer.from("\\n"));
}, 2000).unref();

/** Ends the process of a file that has reported every test and does not exit. */
function endIfStuck(file) {
  clearTimeout(timers.get(file));
  const end = () => {
    const running = new Map(children().map((child) => [path.resolve(child.spawnargs.at(-1)), child]));
    // A test that a helper declares is listed under the helper, and may be this file's.
    const mayBeBusy = [...pending].some(([other, open]) => open.size > 0 && (other === file || !running.has(other)));
    if (!running.has(file)) return;
    if (mayBeBusy) endIfStuck(file);
    else if (running.get(file).kill("SIGKILL")) wasEnded.add(file);
  };
  timers.set(file, setTimeout(end, hasFailed.has(file) ? ${GRACE_MS} : ${PATIENCE_MS}).unref());
}

export default async function* report(events) {
  const names = [];
  const errorOutput = new Map();
  let tellsCompletion = false;
  for await (const { type, data } of events) {
    nudge.refresh();
    tellsCompletion ||= type === "test:complete";
    if (/^test:(enqueue|dequeue|complete)$/.test(type) && data.file && !isWholeFile(data)) {
      const open = pending.get(data.file) ?? new Set();
      pending.set(data.file, open);
      open[type === "test:complete" ? "delete" : "add"]([data.line, data.column, data.name].join());
      if (data.details?.error) hasFailed.add(data.file);
      endIfStuck(data.file);
    }
    if (type === "test:start") names.splice(data.nesting, Infinity, data.name);
    if (type === "test:stderr" && data.message.trim()) {
      const file = path.resolve(data.file);
      errorOutput.set(file, ((errorOutput.get(file) ?? "") + data.message).slice(-8000));
    }
    if (type !== "test:pass" && type !== "test:fail") continue;

    const { error, type: kind } = data.details;
    // A group only repeats what its tests have said.
    if (error ? error.failureType === "subtestsFailed" : kind === "suite") continue;
    const isFile = isWholeFile(data);
    if (isFile && wasEnded.has(data.file)) continue;
    if (error) hasFailed.add(data.file);
    // A script of plain assertions is a test by itself. A file that was meant to declare tests and did not is none.
    if (isFile && !error && /["']node:test["']/.test(fs.readFileSync(data.file, "utf8"))) continue;
    const neverRan = isFile || kind === "suite" || ["hookFailed", "cancelledByParent"].includes(error?.failureType);
    const failure = neverRan ? "broken" : "failed";
    const isSkipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false);
    const status = isSkipped ? "skipped" : error ? failure : "passed";
    const name = isFile ? "" : [...names.slice(0, data.nesting), data.name].join(${JSON.stringify(NAME_SEPARATOR)});
    const message = error && ((isFile && errorOutput.get(data.file)) || error.cause?.stack || error.message);
    yield JSON.stringify({ file: data.file, line: data.line, name, status, message, ms: data.details.duration_ms }) + "\\n";
  }
  for (const [file, open] of pending) {
    if (!tellsCompletion || open.size === 0 || hasFailed.has(file)) continue;
    yield JSON.stringify({ file, name: "", status: "broken", message: "It exited before its tests had ended." }) + "\\n";
  }
  yield JSON.stringify(wasEnded.size > 0 ? "ended by us" : "end") + "\\n";
}
`;

/** Node wants a destination for each reporter as soon as there are two. */
function outputFlags(args: readonly ShellWord[]): string[] {
  const has = (flag: string): boolean => args.some(({ value }) => value.split("=")[0] === flag);
  if (has("--test-reporter-destination")) return [];
  return [...(has("--test-reporter") ? [] : ["--test-reporter=spec"]), "--test-reporter-destination=stdout"];
}

/** It cannot stop at the first failure, and Node 20 cannot choose a nested test by name: whole files run. */
export const nodeTest: Runner = {
  name: "node:test",
  tests: isJavaScript,
  matches: (program, args) => ["node", "tsx"].includes(program) && args.includes("--test"),

  arguments: (args, { report, files, names = [], alone, provide }) => [
    // Node reads no option after the first file, so ours come first.
    ...words(`--test-reporter=${provide("node-reporter.mjs", REPORTER)}`),
    ...words(`--test-reporter-destination=${report}`, ...outputFlags(args)),
    ...words(...(alone ? [`--test-name-pattern=${namePattern(names)}`] : [])),
    ...withoutTargets(withoutFlags(args, ["--watch"]), files, ["--test"]),
    ...words(...(files ?? [])),
  ],

  read: readResultLines,
};

/** It runs node:test's files, and takes the same reporters. */
export const borp: Runner = {
  name: "borp",
  tests: isJavaScript,
  matches: (program) => program === "borp",
  arguments: (args, { report, provide }) => [
    ...words(`--reporter=${provide("node-reporter.mjs", REPORTER)}:${report}`, "--reporter=spec"),
    ...withoutFlags(withoutFlags(args, ["--watch", "-w"]), ["--reporter", "-r"], /./),
  ],
  read: readResultLines,
};
