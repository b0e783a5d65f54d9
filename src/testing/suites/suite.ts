import { isWithin } from "../../platform/folders.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { RunResult } from "../../platform/process/run.ts";
import type { PackageBuild } from "../../projects/built-packages.ts";
import type { Monorepo } from "../../projects/workspace-tasks.ts";
import {
  type CompiledCrate,
  type DetectedSuite,
  hasFailed,
  type InstalledTools,
  type TestResult,
} from "../runners/runner.ts";

/** One command that runs tests, and what it answers for. Plain enough to run on any tree. */
export interface Suite extends DetectedSuite {
  /** What found it: "configured", "package", or a runner's name. With `dir`, it identifies the suite across trees. */
  origin: string;
  /** The package's scripts, which `script` may call. */
  scripts: Readonly<Record<string, string>>;
  env: Environment;
  /** The file that defines it, where findings about the suite as a whole point. */
  definedIn?: string;
  /** The command that installs what it needs, where one is known. */
  install?: string;
  /** Whether it is the kind of suite that would test this source file. */
  tests(path: string): boolean;
  /** The folders and files, besides `dir`, whose changes can affect it. */
  dependsOn: readonly string[];
  /** Replaces `dir` and `dependsOn` in saying which changes can affect it. */
  isTriggeredBy?(path: string): boolean;
  /** The repository's packages that it may need built. */
  builds?: readonly PackageBuild[];
  /** The packages below it, whose scripts its own may call. */
  monorepo?: Monorepo;
  /** Its script runs the `test` scripts of the workspaces below it. */
  runsWorkspaces?: boolean;
  /** The script runs as it is written, with no reporter of ours, and is judged by its exit code. */
  isVerbatim?: boolean;
  /** `scripts` may not be those in the tree, so running them cannot be left to the package manager. */
  overridesScripts?: boolean;
}

/** What one run of a suite showed. */
export interface SuiteRun {
  end: RunResult["end"];
  tests: TestResult[];
  /** The runners that the script calls, a name for each call. */
  runners: string[];
  /** No runner reported, so only the exit code tells how it went. */
  byExitCode: boolean;
  /** It failed in a way that no test answers for: a build error, a coverage threshold, a crash. */
  crashed: boolean;
  /** Some of the code, or of the tests, did not compile. */
  buildFailed: boolean;
  /** The repository's Rust packages that were compiled. */
  crates?: CompiledCrate[];
  /** A program that it needs is not installed. */
  missing?: string;
  /** A runner's report was malformed, and why. */
  unreadable?: string;
  /** All that it printed, without colours or the workspace's path. */
  output: string;
  /** How long the command took, without any build before it. */
  ms: number;
  /** The time that it was given, if that was less than `test.timeout` because the head's tests are quick. */
  limitMs?: number;
  /** The ignored files and folders that the copy had from the user's checkout. */
  ignoredFiles?: readonly string[];
  /** Python found the project itself among its installed packages. */
  metInstalledSnapshot?: boolean;
}

/** Whether the command ended by itself, and its reports could be read. */
export const isComplete = (run: SuiteRun): boolean => run.end === "exited" && !run.unreadable;

export function hasPassed(run: SuiteRun): boolean {
  return isComplete(run) && !run.crashed && !run.missing && !run.tests.some(hasFailed);
}

export function isAffectedBy(suite: Suite, path: string): boolean {
  if (suite.isTriggeredBy) return suite.isTriggeredBy(path);
  return [suite.dir, ...suite.dependsOn].some((dir) => isWithin(dir, path));
}

export function isSameSuite(a: Suite, b: Suite): boolean {
  return a.origin === b.origin && a.dir === b.dir;
}

/** As `nameOf`, with the command that runs where this is installed. */
export function nameIn(installation: InstalledTools, suite: Suite): string {
  return describeSuite({ ...suite, script: suite.adapt?.(installation) ?? suite.script });
}

/** For messages: `"npm run test" in packages/cart`. */
export function describeSuite({ script, dir }: Suite): string {
  return dir === "." ? `"${script}"` : `"${script}" in ${dir}`;
}
