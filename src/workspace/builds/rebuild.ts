import fs from "node:fs";
import path from "node:path";
import { digest } from "../../core/hash.ts";
import { entriesOf, remove, statOf } from "../../platform/files.ts";
import type { RunResult } from "../../platform/process/run.ts";
import type { PackageBuild } from "../../projects/built-packages.ts";
import type { Workspace } from "../workspace.ts";
import { holdsDevStubs } from "./dev-stubs.ts";
import { hasOutput, includedOutput, isReportedMissing } from "./own-output.ts";

const CANNOT_LOAD = /^.*\b(cannot find|failed to (resolve|load)|could not (resolve|locate))\b.*$/gim;

/** A mutant's time is cut to fit the tests, and a slow build must not pass for a kill. */
const LEAST_TIMEOUT_MS = 300_000;

/** By package folder, the state in which each build left it. */
const built = new WeakMap<Workspace, Map<string, string>>();

/** Something to run on the code, once the packages that it loads are built. */
interface BuildDependentTask<T> {
  /** `failure` is the run of a build that failed. */
  attempt(failure?: RunResult): Promise<T>;
  /** What the result says went wrong. */
  complaints(result: T): string;
  timeoutMs: number;
  /** It tries the finished product, where tests mostly read the sources. */
  wantsProducts?: boolean;
}

/** Brings the builds in the copy up to date for a task. If that lacks another, builds them all and tries again. */
export async function withBuilds<T>(
  builds: readonly PackageBuild[],
  workspace: Workspace,
  task: BuildDependentTask<T>,
): Promise<T> {
  const timeoutMs = Math.max(task.timeoutMs, LEAST_TIMEOUT_MS);
  const present = findBuiltPackages(builds, workspace, task.wantsProducts);
  const result = await task.attempt(await rebuild(present, workspace, timeoutMs));
  const complaints = builds.length > 0 ? task.complaints(result) : "";
  const lacking = complaints ? findMissingBuilds(builds, workspace, complaints, task.wantsProducts) : [];
  return lacking.length > 0 ? task.attempt(await rebuild(lacking, workspace, timeoutMs)) : result;
}

/** The packages whose output lies in the copy. It may come from another tree, or from the user's disk. */
export function findBuiltPackages(
  builds: readonly PackageBuild[],
  workspace: Workspace,
  wantsProducts = false,
): PackageBuild[] {
  const { root } = workspace;
  const isThere = (entry: string): boolean =>
    ["", ".js"].some((ending) => fs.existsSync(path.join(root, entry + ending)));
  const isPresent = (build: PackageBuild): boolean => {
    if (!build.isProduct) return build.entries.some(isThere);
    // Other output of a product is what a test script has built for itself, and will again.
    return wantsProducts ? hasOutput(build, workspace) : includedOutput(build, workspace).length > 0;
  };
  return builds.filter((build) => build.by && isPresent(build) && !isStubbed(build, root));
}

/** What to build if `output` says that a package could not be loaded. Tests that read its sources never ask. */
function findMissingBuilds(
  builds: readonly PackageBuild[],
  workspace: Workspace,
  output: string,
  wantsProducts = false,
): PackageBuild[] {
  const real = builds.filter((build) => build.by && !isStubbed(build, workspace.root));
  const present = findBuiltPackages(real, workspace, wantsProducts);
  const complaints = output.match(CANNOT_LOAD)?.join("\n") ?? "";
  const isNamed = (build: PackageBuild): boolean =>
    build.isProduct
      ? wantsProducts && isReportedMissing(output, build)
      : [build.name, ...build.entries].some((mention) => complaints.includes(mention));
  if (!real.some((build) => !present.includes(build) && isNamed(build))) return [];
  return real.filter((build) => !build.isProduct || present.includes(build) || isNamed(build));
}

/** Builds the packages from the first that has changed since it was last built. Returns the run that failed, if one did. */
async function rebuild(
  builds: readonly PackageBuild[],
  workspace: Workspace,
  timeoutMs: number,
): Promise<RunResult | undefined> {
  const states = built.get(workspace) ?? new Map<string, string>();
  built.set(workspace, states);
  const first = builds.findIndex(({ dir }) => states.get(dir) !== stateOf(dir, workspace));
  const stale = first < 0 ? [] : builds.slice(first);
  if (stale.length > 0) workspace.keepBuilds();
  // A build that does not clean up first would leave the output of a deleted source in place.
  for (const file of stale.flatMap((build) => includedOutput(build, workspace)))
    remove(path.join(workspace.root, file));
  for (const { dir } of stale) states.delete(dir);
  const builders = stale.flatMap(({ by }) => by ?? []);
  for (const [cwd, { script, env }] of new Map(builders.map((by) => [by.dir, by]))) {
    const result = await workspace.run(script, { cwd, env, timeoutMs });
    if (result.code !== 0) return { ...result, stdout: `The build in ${cwd} failed:\n${result.stdout}` };
  }
  for (const { dir } of stale) states.set(dir, stateOf(dir, workspace));
  return undefined;
}

function isStubbed({ entries }: PackageBuild, root: string): boolean {
  return entries.some((entry) => holdsDevStubs(path.join(root, path.dirname(entry)), root));
}

function stateOf(dir: string, { root, tree }: Workspace): string {
  const stamps = (folder: string): unknown[] =>
    entriesOf(folder)
      .filter(({ name }) => name !== "node_modules" && name !== ".git")
      .map((entry) => {
        const file = path.join(folder, entry.name);
        return [entry.name, entry.isDirectory() ? stamps(file) : statOf(file)?.ctimeMs];
      });
  return digest(tree, stamps(path.join(root, dir)));
}
