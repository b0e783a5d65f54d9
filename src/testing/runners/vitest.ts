import { isJavaScript } from "../../projects/javascript.ts";
import { namePattern, withoutFlags, withoutTargets, words } from "../../projects/shell-words.ts";
import { readJestJson } from "./formats/jest-json.ts";
import { withDifferences } from "./formats/vitest-differences.ts";
import type { Runner } from "./runner.ts";

const RUN_COMMANDS = ["run", "watch", "dev"];
const OTHER_COMMANDS = ["bench", "init", "list", "typecheck"];

export const vitest: Runner = {
  name: "vitest",
  tests: isJavaScript,
  matches: (program, [command = ""]) => program === "vitest" && !OTHER_COMMANDS.includes(command),

  arguments(args, { report, files, names, bail, skipsChecks }) {
    // Vitest refuses an option that is given twice.
    let own = RUN_COMMANDS.includes(args[0]?.value ?? "") ? args.slice(1) : args;
    own = withoutFlags(own, ["--run", "--watch", "-w", "--no-watch", "--ui"], /^(true|false)$/);
    own = withoutFlags(own, ["--bail", "--outputFile", "--outputFile.json"], /^[^-]/);
    if (skipsChecks && files) own = withoutFlags(own, ["--coverage"], /^(true|false)$/);
    if (names) own = withoutFlags(own, ["-t", "--testNamePattern"], /./);
    return [
      ...words(...(files ?? [])),
      ...withoutTargets(own, files),
      ...words("--run", "--reporter=default", "--reporter=json", `--outputFile.json=${report}`),
      ...words(`--bail=${bail ? 1 : 0}`, ...(names ? [`--testNamePattern=${namePattern(names)}`] : [])),
    ];
  },

  read: (report, output) => ({
    tests: withDifferences(readJestJson(report), output),
    // The JSON report leaves out errors that were thrown outside any test.
    crashed: /Vitest caught \d+ unhandled error/.test(output),
  }),
};
