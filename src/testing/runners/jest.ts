import { isJavaScript } from "../../projects/javascript.ts";
import { namePattern, withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { readJestJson } from "./formats/jest-json.ts";
import type { Runner } from "./runner.ts";

/** Their `test` command hands its arguments to Jest. */
const FRONT_ENDS = ["react-scripts", "craco", "react-app-rewired"];

export const jest: Runner = {
  name: "jest",
  tests: isJavaScript,
  matches: (program, [command]) => program === "jest" || (FRONT_ENDS.includes(program) && command === "test"),

  arguments(args, { report, files, names, bail }) {
    const command = args[0]?.value === "test" ? args.slice(0, 1) : [];
    let own = withoutFlags(args.slice(command.length), ["--watch", "--watchAll"], /^(true|false)$/);
    own = withoutFlags(own, ["--bail", "-b"], /^\d+$/);
    own = withoutFlags(own, ["--outputFile", ...(names ? ["-t", "--testNamePattern"] : [])], /./);
    return [
      ...command,
      ...withoutTargets(own, files),
      ...words("--watchAll=false", "--json", `--outputFile=${report}`, "--testLocationInResults"),
      ...words(bail ? "--bail" : "--bail=0", ...(names ? [`--testNamePattern=${namePattern(names)}`] : [])),
      ...words(...(files ? ["--runTestsByPath", ...files] : [])),
    ];
  },

  read: (report) => ({ tests: readJestJson(report) }),
};
