import { GRADLE_OPTIONS, MAVEN_OPTIONS } from "../../projects/build-tools.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { DOES_NOT_COMPILE, unready } from "../output.ts";
import { BUILD_PLUGIN, checkGoal, isMaven, pluginMarkers, ruleFiles } from "./builds.ts";
import { readCompilers } from "./compilers.ts";

const PLUGIN = "spotbugs-maven-plugin";

/** `[ERROR] High: message [shop.Cart] Dereferenced at Cart.java:[line 5] NP_ALWAYS_NULL` */
const IN_MAVEN =
  /^\[ERROR\] (?<priority>High|Medium|Low): (?<message>.+?) \[(?<owner>[\w.$]+)[\w.$, ]*\] (?<places>.*) (?<rule>[A-Z][A-Z\d_]+)$/gm;

/** `H C NP: message  Dereferenced at Cart.java:[line 5]` */
const IN_GRADLE = /^(?<priority>[HML]) [A-Z] (?<rule>\w+): (?<message>.+?) {2}(?<places>.*)$/gm;

const PLACE = /([\w$-]+\.(?:java|kt))(?::\[lines? (\d+))?/;

const LACKS_DEPENDENCIES = unready(
  "Maven cannot resolve the module's dependencies when it builds that module alone",
  'Run "mvn install -DskipTests" at the root of the build first.',
);

/** It reads compiled classes, so it runs through the build. */
export const spotbugs: Linter = {
  ...BUILD_PLUGIN,
  name: "spotbugs",
  usedWhen: pluginMarkers(PLUGIN, /com\.github\.spotbugs(?=["'])/),
  includes: ruleFiles(/bugs|[ie][nx]clude|filter/i),
  command: (run) =>
    isMaven(run)
      ? [
          run.program,
          ...MAVEN_OPTIONS,
          "-Dcheckstyle.skip",
          "compile",
          checkGoal(run.configText, PLUGIN, "spotbugs"),
        ]
      : [run.program, ...GRADLE_OPTIONS, "--rerun-tasks", "spotbugsMain"],
  read: ({ stdout, stderr }) => {
    const log = `${stdout}\n${stderr}`;
    if (readCompilers(log).length > 0) return [DOES_NOT_COMPILE];
    if (log.includes("Could not resolve dependencies for project")) return [LACKS_DEPENDENCIES];
    return [...log.matchAll(IN_MAVEN), ...log.matchAll(IN_GRADLE)].map(diagnosticOf);
  },
};

function diagnosticOf({ groups = {} }: RegExpMatchArray): LintDiagnostic {
  const { priority = "", message = "", owner = "", places = "", rule = "" } = groups;
  const [, name, line] = PLACE.exec(places) ?? [];
  return {
    file: name && [...owner.split(".").slice(0, -1), name].join("/"),
    line: Number(line ?? 0),
    level: priority.startsWith("H") ? "error" : "warning",
    rule,
    message,
  };
}
