// Reads what Maven's debug log says of how it called javac and started the tests, with every POM and profile applied.
import fs from "node:fs";
import path from "node:path";
import { distinctBy } from "../../../../../core/lists.ts";
import { commandsIn } from "../../../../../projects/shell.ts";

/** One call of javac. Paths are absolute. */
export interface Compilation {
  output: string;
  sourceRoots: string[];
  /** With the module path. */
  classPath: string[];
  /** Those that decide what the classes hold. */
  options: string[];
}

/** The JVM in which Surefire runs one module's tests. */
export interface Fork {
  /** The module's folder. */
  dir: string;
  cwd: string;
  java: string;
  options: string[];
  env: Record<string, string>;
  classPath: string[];
  /** The file of system properties that are set once it has started. */
  properties: string;
  /** The class in the harness that runs its tests. */
  framework: "JUnit4" | "JUnitPlatform";
  isolatesClasses: boolean;
}

const GOAL = /^(?=.*\[INFO\] --- \S+ .*@ \S+ ---$)/m;
const OTHER_TESTS = /--- (?!(?:maven-)?surefire)([\w-]+):\S+:(?:integration-)?test /;
const JAVAC_OPTIONS = /Command line options:\s+.*?\[DEBUG\] (-d .*)/;
const SHAPES_CLASSES =
  /^(-(source|target|g|g:.*|parameters|proc:.*|processor|processorpath|A.*)|--(release|enable-preview|add-exports.*))$/;
const FORK = /Forking command line: \S+ -c (.*)/g;
const STARTS_BOOTER = /^(-jar|-classpath|@.*surefireargs.*|.*\.ForkedBooter)$/;
const FRAMEWORKS: Record<string, Fork["framework"]> = {
  JUnit4Provider: "JUnit4",
  JUnitCoreProvider: "JUnit4",
  JUnitPlatformProvider: "JUnitPlatform",
};

/** A module may be compiled twice, first for its module-info.java and then for an older Java. The last one's classes stay. */
export function compilationsIn(log: string): Compilation[] {
  const all = log.split(GOAL).flatMap((goal) => {
    // The words are not quoted, and some versions list the source files among them.
    const line = JAVAC_OPTIONS.exec(goal)?.[1];
    const options = (line?.trim().split(/ (?=-)/) ?? []).map((option) =>
      option.replace(/: \/.*\.java$/, "").split(/ (.*)/, 2),
    );
    const pathsOf = (...names: string[]): string[] =>
      options.flatMap(([name = "", value = ""]) => (names.includes(name) ? entriesOf(value) : []));
    return pathsOf("-d").map((output) => ({
      output,
      sourceRoots: pathsOf("-sourcepath"),
      classPath: [output, ...pathsOf("-classpath", "--module-path")],
      options: options.filter(([name = ""]) => SHAPES_CLASSES.test(name)).flat(),
    }));
  });
  return [...new Map(all.map((one) => [`${one.output} ${one.sourceRoots[0]}`, one])).values()];
}

/** Gives the reason instead, if the tests run in a way that a worker cannot copy. */
export function forksIn(log: string): Fork[] | string {
  const other = OTHER_TESTS.exec(log)?.[1];
  if (other) return `${other} also runs tests`;
  const forks: Fork[] = [];
  for (const goal of log.split(GOAL)) {
    // One goal may start many JVMs that differ only in their tests.
    const found = [...goal.matchAll(FORK)].map(([, command = ""]) => forkOf(command, goal));
    const reason = found.find((fork) => typeof fork === "string");
    if (reason) return reason;
    forks.push(...distinctBy(found as Fork[], ({ framework }) => framework));
  }
  const isRepeated = distinctBy(forks, ({ dir }) => dir).length < forks.length;
  return isRepeated ? "Surefire runs a module's tests in more than one way" : forks;
}

function forkOf(command: string, goal: string): Fork | string {
  const [[, cwd = ""] = [], [java = "", ...args] = []] = commandsIn(command).map(({ words }) =>
    words.map(({ value }) => value),
  );
  // Newer versions name a folder and a dump file before these two files.
  const [settingsFile = "", properties = ""] = args
    .slice(-2)
    .map((name) => path.resolve(args.at(-4) ?? "", name));
  const settings = propertiesIn(fs.readFileSync(settingsFile, "latin1"));
  const provider = settings.get("providerConfiguration")?.split(".").at(-1) ?? "";
  const framework = FRAMEWORKS[provider];
  if (!framework) return `Surefire runs the tests with ${provider}`;
  if (settings.get("listener")) return "Surefire is given a listener";
  if (/excludedEnvironmentVariables = \[.+\]/.test(goal)) return "Surefire hides variables from the tests";

  const listed = (name: string): string[] =>
    [...settings.keys()].flatMap((_, at) => settings.get(`${name}.${at}`) ?? []);
  const booter = args.findIndex((arg) => STARTS_BOOTER.test(arg));
  const parameters = propertiesIn(settings.get("configurationParameters") ?? "");
  const variables = [...goal.matchAll(/Setting environment variable \[(.+?)\]=\[(.*)\]/g)];
  const classPath = [
    settings.get("testClassesDirectory") ?? [],
    modulePathIn(args[booter] ?? ""),
    listed("classPathUrl"),
    // Surefire brings JUnit's launcher, and an engine where the project has none.
    listed("surefireClassPathUrl").filter((jar) => !jar.includes("/org/apache/maven/")),
  ];
  return {
    dir: propertiesIn(fs.readFileSync(properties, "latin1")).get("basedir") ?? cwd,
    cwd,
    java,
    options: [
      ...(settings.get("enableAssertions") === "false" ? [] : ["-ea"]),
      ...[...parameters].map(([name, value]) => `-D${name}=${value}`),
      ...args.slice(0, booter).filter((arg) => !/^-javaagent:[^=]*jacoco/.test(arg)),
    ],
    env: Object.fromEntries(variables.map(([, name, value]) => [name, value])),
    classPath: [...new Set(classPath.flat())],
    properties,
    framework,
    isolatesClasses: /\) reuseForks = false|\) forkMode = (always|pertest)/.test(goal),
  };
}

/** A project with a module-info.java is started from a file of arguments. */
function modulePathIn(arg: string): string[] {
  const text = arg.startsWith("@") ? fs.readFileSync(arg.slice(1), "utf8") : "";
  return entriesOf(/^--module-path\s+"?([^"\n]*)/m.exec(text)?.[1] ?? "");
}

function entriesOf(paths: string): string[] {
  return paths.split(path.delimiter).filter(Boolean);
}

function propertiesIn(text: string): Map<string, string> {
  const unescaped = (value: string): string =>
    value.replace(/\\(u\w{4}|.)/g, (whole, code: string) =>
      /^[untr]/.test(code) ? JSON.parse(`"${whole}"`) : code,
    );
  const entries = [...text.matchAll(/^[ \t]*([^\s#=:]+)[ \t]*[=:][ \t]*(.*)/gm)];
  return new Map(entries.map(([, name = "", value = ""]) => [name, unescaped(value)]));
}
