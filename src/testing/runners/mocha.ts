import { isJavaScript } from "../../projects/javascript.ts";
import {
  NAME_SEPARATOR,
  namePattern,
  withoutFlags,
  withoutTargets,
  words,
} from "../../projects/shell-words.ts";
import { readResultLines } from "./formats/result-lines.ts";
import { GRACE_MS, type Runner, type RunnerRequest } from "./runner.ts";

/** Mocha's own JSON reporter writes nothing after a crash, and older ones mix it with what the tests print. */
const reporter = ({ report, ownArguments }: RunnerRequest): string => `
const { appendFileSync, readFileSync } = require("node:fs");
const { setTimeout } = require("node:timers");
const write = (entry) => appendFileSync(${JSON.stringify(report)}, JSON.stringify(entry) + "\\n");

// Mocha has read its arguments by now, and the tests must not see ours.
process.argv.splice(2, Infinity, ...readFileSync(${JSON.stringify(ownArguments())}, "utf8").split("\\0").slice(0, -1));

module.exports = function Reporter(runner) {
  const record = (test, status, error) => {
    const name = test.titlePath().join(${JSON.stringify(NAME_SEPARATOR)});
    const stack = String(error?.stack ?? "");
    const message = error && (stack.includes(error.message) ? stack : error.message + "\\n" + stack);
    write({ file: test.file ?? test.parent?.file, name, status, message, ms: test.duration });
  };
  runner.on("pass", (test) => record(test, "passed"));
  runner.on("pending", (test) => record(test, "skipped"));
  runner.on("fail", (test, error) => record(test, test.type === "test" ? "failed" : "broken", error));
  runner.on("end", () => write("end"));
  // Mocha calls this after the global teardown. A failed test often leaves a server open, and nothing can mend that run.
  this.done = (failures, exit) => {
    setTimeout(() => process.exit(), failures ? 100 : ${GRACE_MS}).unref();
    exit?.(failures);
  };
};
`;

export const mocha: Runner = {
  name: "mocha",
  tests: isJavaScript,
  matches: (program) => ["mocha", "_mocha", "ts-mocha"].includes(program),

  arguments(args, request) {
    const { files, names, bail, provide } = request;
    let own = withoutFlags(args, ["--watch", "-w", "--bail", "-b"]);
    own = withoutFlags(own, ["--reporter", "-R", ...(names ? ["--grep", "-g", "--fgrep", "-f"] : [])], /./);
    return [
      ...withoutTargets(own, files, ["--recursive", "--exit", "--check-leaks"]),
      ...words("--reporter", provide("mocha-reporter.cjs", reporter(request)), bail ? "--bail" : "--no-bail"),
      ...words(...(names ? [`--grep=(${namePattern(names)})`] : []), ...(files ?? [])),
    ];
  },

  read: readResultLines,
};
