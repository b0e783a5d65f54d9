import { GRADLE_OPTIONS, MAVEN_OPTIONS } from "../../projects/build-tools.ts";
import type { Linter } from "../linter.ts";
import { readLines } from "../output.ts";
import { BUILD_PLUGIN, checkGoal, isMaven, pluginMarkers, ruleFiles } from "./builds.ts";

const PLUGIN = "maven-checkstyle-plugin";

const AUDIT_LINE =
  /\[(?<level>ERROR|WARN)\] (?<file>[^[]+?):(?<line>\d+)(?::(?<column>\d+))?: (?<message>.+) \[(?<rule>\w+)\]$/;

/** All that Maven prints if the POM turns `consoleOutput` off. */
const SUMMARY_LINE =
  /^\[(?<level>ERROR|WARN)(?:ING)?\] (?<file>.+?):\[(?<line>\d+)(?:,(?<column>\d+))?\] \(\w+\) (?<rule>\w+): (?<message>.+)/;

/** It runs through the build, which knows its version, rules, properties and suppressions. */
export const checkstyle: Linter = {
  ...BUILD_PLUGIN,
  name: "checkstyle",
  usedWhen: pluginMarkers(PLUGIN, /(?<=\bid\W+|\bplugin\W+)checkstyle(?=["'])|^\s*checkstyle\s*$/m),
  includes: ruleFiles(
    /style|check|suppress|rules/i,
    "config/checkstyle/checkstyle.xml",
    "config/checkstyle/suppressions.xml",
  ),
  command: (run) =>
    isMaven(run)
      ? [
          run.program,
          ...MAVEN_OPTIONS,
          "-Dcheckstyle.consoleOutput",
          checkGoal(run.configText, PLUGIN, "checkstyle"),
        ]
      : [run.program, ...GRADLE_OPTIONS, "--rerun-tasks", "checkstyleMain", "checkstyleTest"],
  read: ({ stdout, stderr }) => {
    const audit = readLines(`${stdout}\n${stderr}`, AUDIT_LINE);
    return audit.length > 0 ? audit : readLines(stdout, SUMMARY_LINE);
  },
};
