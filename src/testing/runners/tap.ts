// The runners that report in the Test Anything Protocol.
import path from "node:path";
import { roleOf } from "../../languages/roles.ts";
import { isJavaScript } from "../../projects/javascript.ts";
import { withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { readTap } from "./formats/tap.ts";
import { GRACE_MS, type Runner, type RunnerRequest } from "./runner.ts";
import type { SourceFiles } from "./source-files.ts";

/** Tape prints its plan only as the process exits, which an open handle would put off for ever. */
const tapePreload = ({ ownArguments }: RunnerRequest): string => `
process.argv.splice(2, Infinity, ...require("node:fs").readFileSync(${JSON.stringify(ownArguments())}, "utf8").split("\\0").slice(0, -1));

let ended;
setInterval(() => {
  const tests = process.mainModule?.require("../").getHarness?.()._tests ?? [];
  const before = ended;
  ended = tests.length > 0 && tests.every((test) => test.ended) ? tests.length : undefined;
  if (ended !== undefined && ended === before) process.exit();
}, ${GRACE_MS}).unref();
`;

/** Each assertion is a result. Tape can neither choose tests by name nor stop at the first failure. */
export const tape: Runner = {
  name: "tape",
  tests: isJavaScript,
  matches: (program) => program === "tape",
  arguments: (args, request) => [
    ...words("-r", request.provide("tape-preload.cjs", tapePreload(request))),
    ...withoutTargets(args, request.files),
    ...words(...(request.files ?? [])),
  ],
  printsReport: "stdout",
  read: readTap,
};

const AVA_SEPARATOR = " › ";
const NOT_FOR_AVA = /^([._](?!_tests__$)|(node_modules|helpers?|fixtures?)$)|\.test-d\.ts$/;

/** How AVA names a file before a test's title, though it leaves out the folders that all files share. */
function avaPrefixOf(file: string): string {
  const stem = file.replace(/\.(spec|test)(?=\.)|\btest-/g, "").replace(/\.\w+$/, "");
  return stem
    .split("/")
    .filter((part) => part !== "__tests__")
    .join(AVA_SEPARATOR);
}

function avaFilesBelow(dir: string, sources: SourceFiles): string[] {
  return sources
    .list(dir)
    .filter((file) => !NOT_FOR_AVA.test(path.basename(file)))
    .flatMap((file) => (isJavaScript(file) ? file : avaFilesBelow(file, sources)));
}

/** Every file runs, since the names in its report depend on which files do. */
export const ava: Runner = {
  name: "ava",
  tests: isJavaScript,
  matches: (program, [command = ""]) => program === "ava" && !["debug", "reset-cache"].includes(command),

  arguments: (args, { bail }) => [
    ...words("--tap", bail ? "--fail-fast" : "--no-fail-fast"),
    ...withoutFlags(args, [
      "--tap",
      "-t",
      "--watch",
      "-w",
      "--verbose",
      "-v",
      "--fail-fast",
      "--no-fail-fast",
    ]),
  ],

  printsReport: "stdout",
  read(report) {
    // Comments, which would be taken for the names of groups, only repeat titles and totals.
    const { tests, crashed } = readTap(report.replace(/^# .*\n/gm, ""));
    const titled = tests.map((test) => {
      const parts = test.name.replace(/ # (SKIP|TODO)$/, "").split(AVA_SEPARATOR);
      const isOutsideTests =
        /^(\w*Error: |\S+ exited (with|due to) |No tests found in |Exiting due to )/.test(test.name);
      const status = test.status === "failed" && isOutsideTests ? "broken" : test.status;
      return { ...test, status, name: parts.pop() ?? "", owner: parts.join(AVA_SEPARATOR) };
    });
    return { tests: titled, crashed };
  },

  locate({ owner, name, status }, cwd, sources) {
    const files = avaFilesBelow(cwd, sources).filter((file) =>
      owner
        ? avaPrefixOf(file).endsWith(AVA_SEPARATOR + owner)
        : /["']ava["']/.test(sources.read(file) ?? ""),
    );
    const tests = files.filter((file) => roleOf(path.relative(cwd, file)) === "test");
    const candidates = tests.length > 0 ? tests : files;
    for (const file of candidates) {
      const index =
        sources
          .read(file)
          ?.split("\n")
          .findIndex((line) => line.includes(name)) ?? -1;
      if (index >= 0) return { file, line: index + 1 };
    }
    const [file, other] = candidates;
    return file && !other && status !== "broken" ? { file } : undefined;
  },
};
