import { isWithin } from "../../platform/folders.ts";
import type { Environment } from "../../platform/process/environment.ts";
import type { DetectedSuite, InstalledTools } from "../runners/runner.ts";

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
  /** Its script runs the `test` scripts of the workspaces below it. */
  runsWorkspaces?: boolean;
  /** `scripts` may not be those in the tree, so running them cannot be left to the package manager. */
  overridesScripts?: boolean;
}

/** A package of the repository that is loaded from a build's output, which git does not hold. */
export interface PackageBuild {
  name: string;
  dir: string;
  /** Its entry points that are not in the tree, from the repository's root. */
  entries: string[];
  /** Those, and the usual folders for output that are not in the tree. */
  outputs: string[];
  /** Only its own tests or a smoke command would load it: no package here depends on it. */
  isProduct: boolean;
  /** The `build` script, with its `pre` and `post` scripts: its own, or else that of a package around it. */
  by?: { dir: string; script: string; env: Environment };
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
