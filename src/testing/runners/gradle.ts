import path from "node:path";
import { systemInstallCommand } from "../../platform/system-packages.ts";
import { findGradleRoot, GRADLE_OPTIONS } from "../../projects/build-tools.ts";
import { withoutFlags, words } from "../../projects/shell-words.ts";
import { buildsWithTests, classesOf, JVM, readJvmReports } from "./jvm.ts";
import type { Runner } from "./runner.ts";

const TASK_WITH_TESTS = /(^|:)(test|check|build|\w+Test)$/;
const FAILED_TASK = /^Execution failed for task .*\n(?!> There were failing tests)/m;

/** Compiled classes may come from Gradle's cache, which goes by content. Test results may not. */
const initScript = (classes: readonly string[], bail: boolean): string => `
allprojects {
  tasks.withType(Test).configureEach { task ->
    task.outputs.upToDateWhen { false }
    task.outputs.doNotCacheIf("tests must run") { true }
    task.reports.junitXml.required.set(true)
    task.failFast = ${bail}
    for (name in ${JSON.stringify(classes).replaceAll("$", "\\$")}) {
      task.filter.includeTestsMatching(name + "*")
      task.filter.failOnNoMatchingTests = false
    }
  }
}
`;

/** Files and names choose whole classes. */
export const gradle: Runner = {
  ...JVM,
  name: "gradle",
  compiles: true,
  install: systemInstallCommand("gradle"),
  matches: (program, args) =>
    ["gradle", "gradlew"].includes(program) &&
    args.some((arg) => TASK_WITH_TESTS.test(arg)) &&
    !args.some((arg, index) => arg === "-x" && args[index + 1] === "test"),

  async detect(tree) {
    const paths = await tree.paths();
    const dirs = await buildsWithTests(tree, ["build.gradle", "build.gradle.kts"], findGradleRoot);
    return dirs.map((dir) => ({
      dir,
      script: `${paths.has(path.posix.join(dir, "gradlew")) ? "./gradlew" : "gradle"} test`,
    }));
  },

  arguments(args, request) {
    const script = request.provide(
      "init.gradle",
      initScript(classesOf(request) ?? [], request.bail === true),
    );
    const overridden = [
      "-t",
      "--continuous",
      "--fail-fast",
      "--daemon",
      "--no-daemon",
      "--continue",
      "--build-cache",
    ];
    const mayCache = !args.some(({ value }) => value === "--no-build-cache");
    return [
      ...words(...GRADLE_OPTIONS, ...(mayCache ? ["--build-cache"] : []), "--init-script", script),
      ...withoutFlags(withoutFlags(args, overridden), ["--console"], /./),
    ];
  },

  read: async (report, output) => ({
    tests: await readJvmReports(report),
    crashed: FAILED_TASK.test(output),
  }),
};
