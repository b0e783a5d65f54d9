import type { Tree } from "../../platform/git/tree.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { BuildFlags } from "../../projects/build-flags.ts";
import type { ShellWord } from "../../projects/shell-words.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { SourceFiles, TestLocation } from "./source-files.ts";

export interface TestResult {
  /** The same in every run of one tree, and different even for tests of one name. */
  id: string;
  /** The file that holds the test, where the format tells. Once a run is read, it is from the repository's root. */
  file?: string;
  /** With the names of the groups around it: "cart > adds the lines". Empty for a file as a whole. */
  name: string;
  /** "broken" is a file that did not load, or a setup that failed: the tests behind it never ran. */
  status: "passed" | "failed" | "broken" | "skipped";
  /** Why it failed, as the runner put it. May hold a stack trace. */
  message?: string;
  /** In `file`, from 1. */
  line?: number;
  /** Its failure ended the process, so the tests after it never ran. */
  fatal?: boolean;
  /** How long it took, where the runner tells. */
  ms?: number;
  /**
   * It is no test, but another command of the test script, such as a linter. Its name is the command, it has no file,
   * and its message is what it printed. A run with `bail` has none: there the script stops as it would by itself.
   */
  isStep?: true;
}

/** Ends the name of each of Rust's doctests. */
export const DOC_TEST = "(doc test)";

/** A result as a runner's report gives it. */
export interface ReportedTest extends Omit<TestResult, "id"> {
  /** The package, crate or class that holds it, from which `Runner.locate` finds its file. */
  owner?: string;
}

/** A Rust package, with the features that Cargo compiled it with. */
export interface CompiledCrate {
  /** Once a run is read, it is from the repository's root. */
  dir: string;
  features: string[];
}

export interface RunnerReport {
  tests: ReportedTest[];
  /** The run went wrong in a way that no single test answers for, such as a crash before its end. */
  crashed?: boolean;
  buildFailed?: boolean;
  /** We ended a process that had reported every test and did not exit, so the exit code says nothing. */
  wasEnded?: boolean;
  crates?: CompiledCrate[];
  /** What it would have printed for people, had the report not taken the place of its output. */
  log?: string;
}

/** Which tests to run; all of them by default. A runner may run more than it is asked to, never fewer. */
export interface TestSelection {
  files?: readonly string[];
  /** As in `TestResult.name`. */
  names?: readonly string[];
  /** Leave out all tests but the named ones, even if some of those are then missed. */
  alone?: boolean;
  /** Stop at the first failure. Otherwise go on to the end, even where the project's flags say to stop. */
  bail?: boolean;
  /** Only the tests' results are wanted. Leave out the script's linters, and the coverage of chosen files. */
  skipsChecks?: boolean;
  /** Leave out the runner's own costly checks too, such as a race detector. Such a run cannot stand for the suite's. */
  lean?: boolean;
}

/** One call of a runner. Every path here is absolute. */
export interface RunnerRequest extends TestSelection {
  /** Where the machine-readable results must go. */
  report: string;
  /** A folder that outlasts the call, for what it builds. Each suite has its own. */
  cache: string;
  /** The script has no other command, so nothing reads what the call leaves behind. */
  isWholeScript?: boolean;
  /** Writes a file that the call needs, such as a reporter, and returns its path. */
  provide(name: string, content: string): string;
  /** The path of a file with the project's own arguments, for hiding ours from the tests. A NUL ends each. */
  ownArguments(): string;
}

/** How long a runner that has reported every test may linger, as it does when a test leaves a server open. */
export const GRACE_MS = 5000;

export type InstalledTools = Pick<Workspace, "root" | "cache" | "which">;

/** A folder whose tests a runner would run with no script to tell it how. */
export interface DetectedSuite {
  /** From the repository's root, which is ".". */
  dir: string;
  /** The shell command that a developer would type there. */
  script: string;
  /** The command to use in its place, where that depends on what is installed. */
  adapt?(workspace: InstalledTools): string;
  /** It uses no code from outside `dir`. */
  standsAlone?: boolean;
  /** The other commands with which CI tests it, such as one with more features. */
  variants?: SuiteVariant[];
}

export type SuiteVariant = Pick<DetectedSuite, "script" | "adapt"> & Pick<BuildFlags, "needsServices">;

/** A test framework's command line and result format. To add one, write it and list it in `index.ts`. */
export interface Runner {
  name: string;
  /** Whether a file is in a language that it tests. */
  tests(path: string): boolean;
  /** The command that installs it; absent when the project's package manager does. */
  install?: string;
  /** Finds its suites. Absent for runners that are reached through a package's `test` script. */
  detect?(tree: Tree): Promise<DetectedSuite[]>;
  /** Whether a command, from its program's name on, calls this runner. */
  matches(program: string, args: readonly string[]): boolean;
  /** The project's arguments, changed to run the request once, without watching, and to write its report. */
  arguments(args: readonly ShellWord[], request: RunnerRequest): ShellWord[];
  /** Variables for the call. */
  env?(request: RunnerRequest): Record<string, string>;
  /** Shell commands to run just before it starts, after the script has set its own variables. The call is in "$@". */
  prelude?(request: RunnerRequest): string;
  /** The report is whatever the runner prints on standard output, or on both streams. */
  printsReport?: "stdout" | "both";
  /** Makes one report of the files that the call has written in places of its own choosing. */
  gather?(call: { report: string; cwd: string; startedAt: number }): string;
  /** It builds the code before it runs the tests. */
  compiles?: boolean;
  /** Its files share a program, so choosing tests by name runs far less than choosing files. */
  choosesByName?: boolean;
  /** A suite that it detected, less whatever could not notice an edit of these files, which are given with their texts. */
  narrow?<T extends DetectedSuite & { env: Environment }>(
    suite: T,
    edited: ReadonlyMap<string, string>,
    workspace: Workspace,
  ): Promise<T>;
  /** The exit code with which it says that it found no test, if that is not 0. */
  noTestsCode?: number;
  /** Throws if the report is malformed. `output` is all that the script printed. */
  read(report: string, output: string): RunnerReport | Promise<RunnerReport>;
  /** Finds a test whose report names no file. `cwd` is where the runner ran. */
  locate?(test: ReportedTest, cwd: string, sources: SourceFiles): TestLocation | undefined;
}

/** The same for one test in any run, and for tests of one name in one file. */
export const keyOf = ({ file, name }: Pick<TestResult, "file" | "name">): string =>
  JSON.stringify([file, name]);

export const hasFailed = ({ status }: ReportedTest): boolean => status === "failed" || status === "broken";
export const hasRun = ({ status, isStep }: ReportedTest): boolean =>
  !isStep && (status === "passed" || status === "failed");

/** The run, with only its tests among the results. */
export function withoutSteps<T extends { tests: TestResult[] }>(run: T): T {
  return { ...run, tests: run.tests.filter(({ isStep }) => !isStep) };
}
