import fs from "node:fs";
import path from "node:path";
import { matcher } from "../../../core/globs.ts";
import { listSome } from "../../../core/text.ts";
import { configuredLinters } from "../../../linters/configured.ts";
import { findEditorsJobs } from "../../../linters/enforcement.ts";
import { findInstallCommand } from "../../../linters/install.ts";
import { findPinnedRelease } from "../../../linters/pins.ts";
import { coversFile, isVendoredOrFixture, planJobs } from "../../../linters/plan.ts";
import { foldersAbove } from "../../../platform/folders.ts";
import { which } from "../../../platform/process/which.ts";
import { runnerCallIn } from "../../../testing/suites/calls.ts";
import { commandsOf } from "../../../testing/suites/commands.ts";
import { findSuites } from "../../../testing/suites/find.ts";
import type { Suite } from "../../../testing/suites/suite.ts";
import { isVirtualEnvironment } from "../../../workspace/dependencies/virtual-environment.ts";
import { joinPaths } from "../../../workspace/variables.ts";
import { type Diagnosis, type DoctorCheck, passed } from "../check.ts";
import { DiskTree } from "../disk-tree.ts";

interface RequiredTool {
  name: string;
  isMet: boolean;
  install?: string;
}

/** After one of these, the runner is a program that the project has installed. Others, such as uv, bring their own. */
const PLAIN_WRAPPER = /^(npx|env|cross-env|c8|nyc|python[\d.]*)$/;
const INTO_THE_PROJECT = /^(npm|pnpm|yarn|bun|composer|bundle) (?!.*(--global|-g\b|global ))/;

/** Linters search only for the importers of what was touched. With every file touched, that is slow and adds none. */
class TreeWithoutGrep extends DiskTree {
  override async grep(): Promise<[]> {
    return [];
  }
}

export const linters: DoctorCheck = async (context) => {
  const [repository, { config }] = await Promise.all([context.repository(), context.settings()]);
  const { root } = repository;
  const tree = new TreeWithoutGrep(repository);
  if (config.gates.lint === "off") return { status: "skip", evidence: "The lint gate is switched off." };
  const isIgnored = matcher(config.ignore);
  const files = [...(await tree.paths())].filter((file) => !isVendoredOrFixture(file) && !isIgnored(file));
  const needs: RequiredTool[] = [];
  for (const linter of configuredLinters(config.lint.tools)) {
    if (linter.isFallback && needs.length > 0) continue;
    const touched = { sources: files.filter((file) => coversFile(linter, file)), settings: [] };
    const jobs = await planJobs(linter, touched, tree);
    const forEditors = await findEditorsJobs(linter, jobs, [tree]);
    for (const job of jobs.filter((one) => !forEditors.includes(one))) {
      const isThere = (linter.programs?.(job) ?? [linter.program]).some((name) =>
        locate(root, name, job.folder),
      );
      const pinned = !isThere && config.workspace.install && (await findPinnedRelease(linter, job, tree));
      const isMet = isThere || Boolean(pinned);
      needs.push({
        name: pinned ? `${linter.name} ${pinned.version} (on first use)` : linter.name,
        isMet,
        install: isMet ? undefined : await findInstallCommand(linter, job, tree),
      });
    }
  }
  return diagnose(needs, "The project has no linter set up.");
};

export const testRunners: DoctorCheck = async (context) => {
  const [{ root }, tree, { config }] = await Promise.all([
    context.repository(),
    context.files(),
    context.settings(),
  ]);
  if (config.gates.tests === "off") return { status: "skip", evidence: "The tests gate is switched off." };
  const suites = await findSuites(tree, config.test);
  const needs = suites.flatMap((suite) => {
    const script =
      suite.adapt?.({ root, cache: root, which: (name, folder = ".") => locate(root, name, folder) }) ??
      suite.script;
    return programsOf({ ...suite, script }).map((program) => ({
      name: path.basename(program),
      isMet: locate(root, program, suite.dir) !== undefined,
      install: suite.install,
    }));
  });
  return diagnose(
    needs,
    suites.length > 0 ? "The tests call no runner that Proofmark knows." : "No test suite was found.",
  );
};

function programsOf(suite: Suite): string[] {
  const commands = commandsOf(suite);
  // After a change of folder, where a program would be found is not known.
  const moved = commands.findIndex(([first]) => first?.value === "cd");
  return commands.slice(0, moved < 0 ? undefined : moved).flatMap((words) => {
    const call = runnerCallIn(words);
    if (!call) return [];
    const [first = "", runner = ""] = [words[0]?.value, words[call.at]?.value];
    return PLAIN_WRAPPER.test(path.basename(first)) && runner !== "unittest" ? [runner] : [first];
  });
}

/** As a workspace would find it: among the dependencies of the folder and those above it, then on PATH. */
function locate(root: string, name: string, folder: string): string | undefined {
  const folders = foldersAbove(path.posix.join(folder, path.basename(name))).map((one) =>
    path.join(root, one),
  );
  if (name.includes("/")) return folders.map((one) => path.resolve(one, name)).find(fs.existsSync);
  const own = folders.filter(fs.existsSync).flatMap((one) => {
    const environments = fs.readdirSync(one).filter((entry) => isVirtualEnvironment(path.join(one, entry)));
    return ["node_modules/.bin", ...environments.map((entry) => `${entry}/bin`)].map((bin) =>
      path.join(one, bin),
    );
  });
  return which(name, joinPaths(...own, process.env.PATH));
}

function diagnose(needs: readonly RequiredTool[], whenNone: string): Diagnosis {
  if (needs.length === 0) return { status: "skip", evidence: whenNone };
  const namesOf = (some: readonly RequiredTool[]): string =>
    listSome([...new Set(some.map(({ name }) => name))], 12);
  const unmet = needs.filter(({ isMet }) => !isMet);
  if (unmet.length === 0) return passed(`Installed: ${namesOf(needs)}.`);
  const commands = [...new Set(unmet.flatMap(({ install }) => install ?? []))];
  return {
    status: "warn",
    evidence: `Used here, but not installed: ${namesOf(unmet)}.`,
    remedy: {
      description: "Install what is missing. Until then, runs report its part as not checked.",
      command: commands.join(" && ") || "$EDITOR proofmark.yaml",
      safety: commands.every((command) => INTO_THE_PROJECT.test(command)) ? "network" : "global-install",
    },
  };
}
