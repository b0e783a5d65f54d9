import { posix as path } from "node:path";
import type { Tree } from "../../platform/git/tree.ts";
import { findFilesAbove } from "../../projects/manifests.ts";
import { mention } from "../../projects/sections.ts";
import type { Linter, LinterMarker, LintJob } from "../linter.ts";

export const GRADLE_BUILD = "build.gradle{,.kts}";
const GRADLE_SETTINGS = ["settings.gradle.kts", "settings.gradle"];
const HAS_VARIANTS = /^\s*android\s*\{|multiplatform/im;

export const MAVEN_OPTIONS = ["--batch-mode", "--no-transfer-progress", "--fail-at-end"];
export const GRADLE_OPTIONS = ["--console=plain", "--no-daemon", "--continue"];

export function isMaven({ config = "" }: LintJob): boolean {
  return config.endsWith("pom.xml");
}

/** A Gradle build needs the version that its wrapper names. Any recent Maven will do, and saves a download. */
export function buildPrograms(job: LintJob): string[] {
  return isMaven(job) ? ["mvn", "./mvnw"] : ["./gradlew", "gradle"];
}

/** What the linters that run as a plug-in of either build tool have in common. */
export const BUILD_PLUGIN = {
  covers: ["*.java"],
  scope: "project",
  program: "mvn",
  programs: buildPrograms,
  install: "brew install maven gradle",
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

/** The POM of the whole build that a file belongs to: a module alone would not find its siblings. */
export async function findRootPom(file: string, tree: Tree): Promise<string | undefined> {
  const [nearest, ...outer] = await findFilesAbove(file, ["pom.xml"], tree);
  if (!nearest) return undefined;
  let root = nearest;
  for (const pom of outer) {
    const modules = [...((await tree.read(pom)) ?? "").matchAll(/<module>\s*(.+?)\s*<\/module>/g)];
    const members = modules.map(([, name = ""]) => path.join(path.dirname(pom), name, "pom.xml"));
    if (members.includes(root)) root = pom;
  }
  return root;
}

/** Undefined in an Android or multiplatform module, whose tasks are named after its own variants and targets. */
export async function findGradleRoot(file: string, tree: Tree): Promise<string | undefined> {
  const [build] = await findFilesAbove(file, ["build.gradle.kts", "build.gradle"], tree);
  if (!build || HAS_VARIANTS.test((await tree.read(build)) ?? "")) return undefined;
  const [settings] = await findFilesAbove(file, GRADLE_SETTINGS, tree);
  return settings ?? build;
}
