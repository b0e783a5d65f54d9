import type { Environment } from "../../platform/process/environment.ts";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { GRADLE_SETTINGS, QUICK_MAVEN } from "../../projects/build-tools.ts";
import { mention } from "../../projects/sections.ts";
import type { Linter, LinterMarker, LintJob, SettingsIncludes } from "../linter.ts";

export const GRADLE_BUILD = "build.gradle{,.kts}";

export function isMaven({ config = "" }: LintJob): boolean {
  return config.endsWith("pom.xml");
}

/** A Gradle build needs the version that its wrapper names. Any recent Maven will do, and saves a download. */
export function buildPrograms(job: LintJob): string[] {
  return isMaven(job) ? ["mvn", "./mvnw"] : ["./gradlew", "gradle"];
}

/** Options of the user's own are left as they are. */
export function mavenVariables(): Environment {
  return process.env.MAVEN_OPTS ? {} : { MAVEN_OPTS: QUICK_MAVEN };
}

/** What the linters that run as a plug-in of either build tool have in common. */
export const BUILD_PLUGIN = {
  covers: ["*.java"],
  scope: "project",
  program: "mvn",
  programs: buildPrograms,
  install: ["maven", "gradle"].map((tool) => systemInstallCommand(tool)).join(" && "),
  // The build tool's version would pass for the plug-in's.
  versionArgs: [],
  ranWith: [0, 1],
} satisfies Partial<Linter>;

/** The markers of a tool that runs as a plug-in of either build tool. */
export function pluginMarkers(mavenPlugin: string, gradlePlugin: RegExp): LinterMarker[] {
  return [
    { file: "pom.xml", section: (pom) => pluginIn(pom, mavenPlugin) },
    { file: GRADLE_BUILD, section: mention(gradlePlugin), runsBeside: GRADLE_SETTINGS },
  ];
}

/** The rule files of a plug-in: the XML files that the build names, and those in the plug-in's usual places. */
export function ruleFiles(tool: RegExp, ...usual: string[]): SettingsIncludes {
  return {
    namedIn(text) {
      // "${project.basedir}/rules.xml" and "$rootDir/rules.xml" start at the build's own folder.
      const named = Array.from(
        text.matchAll(/(?:\$\{[\w.]+\}\/|\$\w+\/)?([\w./-]+\.xml)\b/g),
        ([, file = ""]) => file,
      );
      return [...named.filter((file) => tool.test(file)), ...usual].map((file) => `./${file}`);
    },
  };
}

/** A plug-in's `check` goal, as the execution that the POM configures, if it has one. */
export function checkGoal(pom: string, plugin: string, prefix: string): string {
  const executions = pluginIn(pom, plugin)?.match(/<execution>[\s\S]*?<\/execution>/g) ?? [];
  const checking = executions.find((execution) => execution.includes("<goal>check</goal>"));
  if (!checking) return `${prefix}:check`;
  return `${prefix}:check@${/<id>\s*(.+?)\s*<\/id>/.exec(checking)?.[1] ?? "default"}`;
}

/** A plug-in that only makes reports, or whose version alone is managed, is no check of the build. */
function pluginIn(pom: string, artifact: string): string | undefined {
  const build = pom.replace(/<!--[\s\S]*?-->|<(reporting|pluginManagement|profiles)>[\s\S]*?<\/\1>/g, "");
  return build.match(/<plugin>[\s\S]*?<\/plugin>/g)?.find((plugin) => plugin.includes(`>${artifact}<`));
}
