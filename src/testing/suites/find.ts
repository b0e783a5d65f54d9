import path from "node:path";
import type { Config } from "../../config/config.ts";
import { matcher } from "../../core/globs.ts";
import { quote } from "../../core/shell.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import type { Command } from "../../platform/process/run.ts";
import { buildsIn } from "../../projects/built-packages.ts";
import { type NpmPackage, readPackages } from "../../projects/npm-packages.ts";
import { readMonorepo } from "../../projects/workspace-tasks.ts";
import { RUNNERS } from "../runners/index.ts";
import { detectMake } from "../runners/make.ts";
import { NOT_OUR_PROJECT } from "../runners/projects.ts";
import type { Runner } from "../runners/runner.ts";
import { commandsOf, tasksOf } from "./commands.ts";
import { packageSuites } from "./package-suites.ts";
import type { Suite } from "./suite.ts";

/** A tree's test suites, outermost first. A command that the base configures is the only one. */
export async function findSuites(tree: Tree, settings: Config["test"]): Promise<Suite[]> {
  const packages = await readPackages(tree);
  const configured = settings.command ? [configuredSuite(settings.command, settings, packages)] : [];
  const detected = settings.command && !settings.proposed ? [] : await detectSuites(tree, packages);
  const buildsOf = buildsIn(packages, await tree.paths());
  const suites = await Promise.all(
    [...configured, ...detected].map(async (suite): Promise<Suite> => {
      const isScripted = ["package", "configured"].includes(suite.origin);
      const owner = isScripted ? packages.find(({ dir }) => dir === suite.dir) : undefined;
      const builds = owner && !buildsAll(owner) ? buildsOf(owner) : [];
      const monorepo = owner && (await readMonorepo(owner, packages, tree));
      // Tests of coloured output fail under NO_COLOR, and colours are stripped from what we read.
      const env = { NO_COLOR: undefined, ...suite.env, ...settings.env };
      return { ...suite, env, ...(monorepo && { monorepo }), ...(builds.length > 0 && { builds }) };
    }),
  );
  return suites.filter((suite) => !onlyDelegates(suite));
}

/** Whether a script does nothing but call packages' `test` scripts. Those are suites too, and only some may be affected. */
function onlyDelegates(suite: Suite): boolean {
  const tasks = suite.origin === "package" && commandsOf(suite).length === 1 ? tasksOf(suite) : [];
  const isBare = !/^\w+=/.test(suite.scripts.test ?? "");
  return (
    isBare &&
    tasks.length > 0 &&
    tasks.every(({ member, script }) => script === "test" && !NOT_OUR_PROJECT.test(member.dir))
  );
}

function buildsAll({ dir, scripts }: NpmPackage): boolean {
  return dir === "." && /\b(turbo|nx|build(?!\/)|tsc -b)\b/.test(`${scripts.pretest} ${scripts.test}`);
}

function configuredSuite(
  command: Command,
  { cwd = ".", sources = [] }: Config["test"],
  packages: readonly NpmPackage[],
): Suite {
  const dir = path.posix.join(cwd, ".").replace(/\/$/, "");
  const owner = packages.find((candidate) => candidate.dir === dir);
  return {
    origin: "configured",
    dir,
    script: typeof command === "string" ? command : command.map(quote).join(" "),
    scripts: owner?.scripts ?? {},
    env: owner?.env ?? {},
    tests: () => true,
    dependsOn: ["."],
    ...(sources.length > 0 && { isTriggeredBy: matcher(sources) }),
  };
}

async function detectSuites(tree: Tree, packages: readonly NpmPackage[]): Promise<Suite[]> {
  const ofRunners = await Promise.all(RUNNERS.map((runner) => suitesOf(runner, tree)));
  const depthOf = ({ dir }: Suite): number => (dir === "." ? 0 : dir.split("/").length);
  const isOurs = ({ dir }: Suite): boolean => !NOT_OUR_PROJECT.test(dir);
  const known = [...packageSuites(packages, await tree.paths()), ...ofRunners.flat()].filter(isOurs);
  return [...known, ...(await makeSuites(tree, known)).filter(isOurs)].sort(
    (a, b) => depthOf(a) - depthOf(b),
  );
}

/** A Makefile above a known suite most likely calls that one, which gives more when it is run directly. */
async function makeSuites(tree: Tree, known: readonly Suite[]): Promise<Suite[]> {
  return (await detectMake(tree))
    .filter(({ dir }) => !known.some((suite) => isWithin(dir, suite.dir)))
    .map((detected) => ({
      ...detected,
      origin: "make",
      scripts: {},
      env: {},
      tests: () => true,
      dependsOn: [],
    }));
}

async function suitesOf(runner: Runner, tree: Tree): Promise<Suite[]> {
  const found = (await runner.detect?.(tree)) ?? [];
  if (found.length === 0) return [];
  // Which project imports which is not known here, so any file in the language may matter to any of them.
  const sources = [...(await tree.paths())].filter(runner.tests);
  return found.map((detected) => ({
    ...detected,
    origin: runner.name,
    scripts: {},
    env: {},
    install: runner.install,
    tests: runner.tests,
    dependsOn: detected.standsAlone ? [] : sources.filter((file) => !isWithin(detected.dir, file)),
  }));
}

/** The runner that found a suite by itself. A script may call any runner, so its suite has none. */
export function runnerOf({ origin }: Suite): Runner | undefined {
  return RUNNERS.find(({ name }) => name === origin);
}
