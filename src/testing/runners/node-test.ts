import { isJavaScript } from "../../projects/javascript.ts";
import {
  NAME_SEPARATOR,
  type ShellWord,
  withoutFlags,
  withoutTargets,
  words,
} from "../../projects/shell-words.ts";
import { readResultLines } from "./formats/result-lines.ts";
import type { Runner } from "./runner.ts";

/** Node 20's built-in reporters do not say which file a passing test is in. */
const REPORTER = `
import path from "node:path";

export default async function* report(events) {
  const names = [];
  const errorOutput = new Map();
  for await (const { type, data } of events) {
    if (type === "test:start") names.splice(data.nesting, Infinity, data.name);
    if (type === "test:stderr") {
      const file = path.resolve(data.file);
      errorOutput.set(file, ((errorOutput.get(file) ?? "") + data.message).slice(-8000));
    }
    if (type !== "test:pass" && type !== "test:fail") continue;

    const { error, type: kind } = data.details;
    // A group only repeats what its tests have said.
    if (error ? error.failureType === "subtestsFailed" : kind === "suite") continue;
    const isFile = data.nesting === 0 && path.resolve(data.name) === data.file;
    const neverRan = isFile || kind === "suite" || ["hookFailed", "cancelledByParent"].includes(error?.failureType);
    const failure = neverRan ? "broken" : "failed";
    const isSkipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false);
    const status = isSkipped ? "skipped" : error ? failure : "passed";
    const name = isFile ? "" : [...names.slice(0, data.nesting), data.name].join(${JSON.stringify(NAME_SEPARATOR)});
    const message = error && ((isFile && errorOutput.get(data.file)) || error.cause?.stack || error.message);
    yield JSON.stringify({ file: data.file, line: data.line, name, status, message, ms: data.details.duration_ms }) + "\\n";
  }
  yield '"end"\\n';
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

  arguments: (args, { report, files, provide }) => [
    // Node reads no option after the first file, so ours come first.
    ...words(`--test-reporter=${provide("node-reporter.mjs", REPORTER)}`),
    ...words(`--test-reporter-destination=${report}`, ...outputFlags(args)),
    ...withoutTargets(withoutFlags(args, ["--watch"]), files, ["--test"]),
    ...words(...(files ?? [])),
  ],

  read: readResultLines,
};
