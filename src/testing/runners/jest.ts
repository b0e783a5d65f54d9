import { quote } from "../../core/shell.ts";
import { isJavaScript } from "../../projects/javascript.ts";
import { namePattern, withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { readJestJson } from "./formats/jest-json.ts";
import { GRACE_MS, type Runner, type RunnerRequest } from "./runner.ts";

/** Their `test` command hands its arguments to Jest. */
const FRONT_ENDS = ["react-scripts", "craco", "react-app-rewired"];

/**
 * Node loads this into every process of the call, and it acts in Jest's own. Tests that run in band share that
 * process's arguments, so once Jest has read ours the project's are put back.
 */
const preload = ({ report, ownArguments }: RunnerRequest): string => `
const fs = require("node:fs");
const report = ${JSON.stringify(report)};
const isJest = /\\/(jest|scripts\\/test)(\\.js)?$/.test(process.argv[1]);

if (isJest && process.argv.includes("--outputFile=" + report)) {
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(" --require " + JSON.stringify(__filename), "") ?? "";
  if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;
  const starting = setInterval(() => {
    if (!process.mainModule?.loaded) return;
    clearInterval(starting);
    process.argv.splice(2, Infinity, ...fs.readFileSync(${JSON.stringify(ownArguments())}, "utf8").split("\\0").slice(0, -1));
  }, 1).unref();
  // Jest writes the report last, after coverage and the global teardown.
  const running = setInterval(() => {
    if (!fs.existsSync(report)) return;
    clearInterval(running);
    setTimeout(() => process.exit(), ${GRACE_MS}).unref();
  }, 500).unref();
}
`;

export const jest: Runner = {
  name: "jest",
  tests: isJavaScript,
  matches: (program, [command]) => program === "jest" || (FRONT_ENDS.includes(program) && command === "test"),

  arguments(args, { report, files, names, bail, skipsChecks }) {
    const command = args[0]?.value === "test" ? args.slice(0, 1) : [];
    let own = withoutFlags(args.slice(command.length), ["--watch", "--watchAll"], /^(true|false)$/);
    own = withoutFlags(own, ["--bail", "-b"], /^\d+$/);
    own = withoutFlags(own, ["--outputFile", ...(names ? ["-t", "--testNamePattern"] : [])], /./);
    if (skipsChecks && files) own = withoutFlags(own, ["--coverage"], /^(true|false)$/);
    return [
      ...command,
      ...withoutTargets(own, files),
      ...words("--watchAll=false", "--json", `--outputFile=${report}`, "--testLocationInResults"),
      ...words(bail ? "--bail" : "--bail=0", ...(names ? [`--testNamePattern=${namePattern(names)}`] : [])),
      ...words(...(files ? ["--runTestsByPath", ...files] : [])),
    ];
  },

  prelude(request) {
    const option = ` --require ${JSON.stringify(request.provide("jest-preload.cjs", preload(request)))}`;
    return `export NODE_OPTIONS="$NODE_OPTIONS"${quote(option)}`;
  },

  read: (report) => ({ tests: readJestJson(report) }),
};
