import { systemInstallCommand } from "../../platform/system-packages.ts";
import { findRootPom, MAVEN_OPTIONS, QUICK_MAVEN } from "../../projects/build-tools.ts";
import { withoutFlags, words } from "../../projects/shell-words.ts";
import { buildsWithTests, classesOf, JVM, readJvmReports } from "./jvm.ts";
import type { Runner } from "./runner.ts";

const PHASES_WITH_TESTS = ["test", "package", "verify", "install"];
const WITHOUT_TESTS = /^-D(skipTests|maven\.test\.skip)(=true)?$/;
const FAILED_GOAL = /^\[ERROR\] Failed to execute goal (?!.*There (are|was a) test failure)/m;
/** The prefixes of plug-ins that only check the source or describe it. A later phase may need what they make. */
const BESIDE_TESTS = "maven.javadoc maven.source enforcer checkstyle spotbugs pmd rat spotless.check".split(
  " ",
);

/** Files and names choose whole classes. */
export const maven: Runner = {
  ...JVM,
  name: "maven",
  compiles: true,
  install: systemInstallCommand("maven"),
  matches: (program, args) =>
    ["mvn", "mvnw"].includes(program) &&
    args.some((arg) => PHASES_WITH_TESTS.includes(arg)) &&
    !args.some((arg) => WITHOUT_TESTS.test(arg)),

  async detect(tree) {
    const paths = await tree.paths();
    return (await buildsWithTests(tree, ["pom.xml"], findRootPom)).map((dir) => {
      const hasWrapper = paths.has(dir === "." ? "mvnw" : `${dir}/mvnw`);
      return {
        dir,
        script: "mvn test",
        adapt: (workspace) => (hasWrapper && !workspace.which("mvn", dir) ? "./mvnw test" : "mvn test"),
      };
    });
  },

  arguments(args, request) {
    const classes = classesOf(request)?.flatMap((name) => [name, `${name}$*`]);
    // A whole run answers for the build. Any other asks only what some tests say.
    const asksOnlyTests =
      (classes || request.bail) &&
      !args.some(({ value }) => value !== "test" && PHASES_WITH_TESTS.includes(value));
    const properties = [
      ...(asksOnlyTests ? BESIDE_TESTS.map((plugin) => `${plugin}.skip=true`) : []),
      "maven.build.cache.enabled=false",
      // Otherwise one module's failure would keep the modules that need it from being tested.
      request.bail ? "surefire.skipAfterFailureCount=1" : "maven.test.failure.ignore=true",
      ...(classes
        ? [`test=${classes.join(",")}`, "surefire.failIfNoSpecifiedTests=false", "failIfNoTests=false"]
        : []),
    ];
    return [
      ...withoutFlags(args, ["-ff", "--fail-fast", "-fn", "--fail-never"]),
      ...words(...MAVEN_OPTIONS, ...properties.map((property) => `-D${property}`)),
    ];
  },

  // The JVMs that Surefire starts do not read this, and the user's own options come later and win.
  prelude: () => `export MAVEN_OPTS="${QUICK_MAVEN} $MAVEN_OPTS"`,

  read: async (report, output) => ({
    tests: await readJvmReports(report),
    crashed: FAILED_GOAL.test(output) || output.includes("The forked VM terminated"),
  }),
};
