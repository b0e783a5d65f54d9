import path from "node:path";
import { applyMutant, type Mutant } from "../../core/mutation/mutant.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { languageOf } from "../../languages/index.ts";
import type { LanguageId } from "../../languages/language.ts";
import { roleOf } from "../../languages/roles.ts";
import { isWithin } from "../../platform/folders.ts";
import { noticesCanary } from "../../testing/canary.ts";
import { hasRun } from "../../testing/runners/runner.ts";
import type { FileEdits, TestSession } from "../../testing/session.ts";
import { commandsOf } from "../../testing/suites/commands.ts";
import { describeSuite, type SuiteRun } from "../../testing/suites/suite.ts";
import type { ControlRuns } from "./control-runs.ts";
import { isGreen } from "./run-outcome.ts";
import { type MutantRunner, type MutationJob, UnusableSuiteError } from "./strategy.ts";

/** Where an import names one file and loads it. Elsewhere the graph's edges are too generous to accuse a test on. */
const IMPORTS_BY_FILE = /\.([cm]?[jt]sx?|py)$/;
const LOADS_NOTHING = /\bimport type\b|\bimport \{ type\b|[mM]ock(Module)?\(/;

const COMPILED: readonly (LanguageId | undefined)[] = [
  "go",
  "rust",
  "java",
  "kotlin",
  "c",
  "cpp",
  "kernel-c",
  "swift",
];
/** Rust's attributes, other than the one on its tests, and the directives of C and Swift. */
const CONDITIONAL_COMPILATION = /#!?\[cfg\((?!test\))|^\s*#\s*if/m;

export function isCompiled(file: string): boolean {
  return COMPILED.includes(languageOf(file, "")?.id);
}

/** A compiler may read a file and leave parts of it out. It has not if it objects to an unknown name at the site. */
export async function isSiteCompiled(
  mutant: Mutant,
  { texts }: MutationJob,
  control: ControlRuns,
  runner: MutantRunner,
): Promise<boolean> {
  const text = texts.get(mutant.file) ?? "";
  if (!isCompiled(mutant.file) || !CONDITIONAL_COMPILATION.test(text)) return true;
  const replacement = mutant.site === "statement" ? "{ proofmark_canary(); }" : "proofmark_canary()";
  const edits = new Map([[mutant.file, applyMutant(text, { ...mutant, replacement })]]);
  return !isGreen(await control.attempt(runner, { edits }));
}

/** Whether a script is one that no test is known to import. */
export async function seemsUnloaded(file: string, { context }: MutationJob): Promise<boolean> {
  if (!IMPORTS_BY_FILE.test(file)) return false;
  const graph = await loadImportGraph(context.head, context);
  return ![...graph.dependentsOf([file])].some((dependent) => roleOf(dependent) === "test");
}

/** Whether the suite loads the copy of a file. Throws if it seems to load the file from somewhere else. */
export async function loadsCopy(
  file: string,
  job: MutationJob,
  control: ControlRuns,
  runner: MutantRunner,
): Promise<boolean> {
  const notices = async (files: readonly string[]): Promise<boolean> =>
    noticesCanary(await job.context.head.readAll(files), (edits) => control.attempt(runner, { edits }));
  if (await notices([file])) return true;
  const evidence = await findSignOfOtherCopy(file, job, await testFilesOf(job, control.latest), notices);
  if (evidence) throw loadedElsewhere(file, job, evidence);
  return false;
}

/**
 * Of the files that no test was seen to load, those of which that is sure. Only the tests that could use a file
 * unseen, as by reading it or starting a program, are run, and only once.
 */
export async function confirmUnloaded(
  unseen: readonly string[],
  job: MutationJob,
  session: TestSession,
): Promise<string[]> {
  if (unseen.length === 0) return [];
  const { context, deadline } = job;
  const notices = async (files: readonly string[], tests: readonly string[]): Promise<boolean> => {
    const run = async (edits: FileEdits): Promise<SuiteRun> => {
      await session.reset();
      await session.edit(edits);
      const timeoutMs = Math.min(deadline - performance.now(), context.config.test.timeout * 1000);
      return session.run({ select: { files: tests, bail: true }, timeoutMs: Math.max(timeoutMs, 1) });
    };
    return tests.length > 0 && noticesCanary(await context.head.readAll(files), run);
  };
  const tests = await testFilesOf(job, job.baseline);
  const mayLoadAnything = (await loadImportGraph(context.head, context)).possibleDependentsOf([]);
  const suspects = tests.filter((test) => mayLoadAnything.has(test));
  if (await notices(unseen, suspects)) return [];
  const sure: string[] = [];
  for (const file of unseen) if (!(await findSignOfOtherCopy(file, job, tests, notices))) sure.push(file);
  return sure;
}

/** For a file whose copy the tests do not load, what suggests that they load it from somewhere else. */
async function findSignOfOtherCopy(
  file: string,
  job: MutationJob,
  tests: readonly string[],
  notices: (files: readonly string[], importers: readonly string[]) => Promise<boolean>,
): Promise<string | undefined> {
  const mention = await findPathToOriginal(job);
  if (mention) return `${mention} names the project's own folder`;
  // A lazy import may never be reached, but the file that a test imports for itself must load.
  const entryPoints = await findEntryPoints(file, job, tests);
  const others = new Map([...entryPoints].filter(([entry]) => entry !== file));
  const [test] = entryPoints.values();
  if (!test) return undefined;
  const loadsOthers = others.size > 0 && (await notices([...others.keys()], [...new Set(others.values())]));
  return loadsOthers ? undefined : `${test} imports it`;
}

function loadedElsewhere(file: string, { suite }: MutationJob, evidence: string): UnusableSuiteError {
  return new UnusableSuiteError(
    "copy",
    `${describeSuite(suite)} passes though Proofmark's copy of ${file} cannot load, and ${evidence}. ` +
      "The tests seem to load the original, an installed copy or an old build. " +
      "Make them load the source by a path within the project.",
  );
}

async function testFilesOf({ context, suite }: MutationJob, run: SuiteRun | undefined): Promise<string[]> {
  const ran = new Set(run?.tests.filter(hasRun).flatMap(({ file }) => file ?? []));
  if (ran.size > 0) return [...ran];
  const paths = [...(await context.head.paths())];
  return paths.filter((file) => isWithin(suite.dir, file) && suite.tests(file) && roleOf(file) === "test");
}

/** What leads the tests out of the copy by an absolute path, if anything does. */
async function findPathToOriginal({ context, suite }: MutationJob): Promise<string | undefined> {
  const { root } = context.repository;
  const words = [...commandsOf(suite).flatMap((command) => command.map(({ value }) => value)), suite.script];
  if (words.some((word) => word.includes(root))) return "its command";
  if (Object.values(suite.env).some((value) => value?.includes(root))) return "test.env";
  const mentions = await context.head.grep([root]);
  return mentions.find(({ file }) => isWithin(suite.dir, file) && ["test", "config"].includes(roleOf(file)))
    ?.file;
}

/** The files through which tests import `file`, each with one such test. */
async function findEntryPoints(
  file: string,
  { context }: MutationJob,
  tests: readonly string[],
): Promise<Map<string, string>> {
  const entryPoints = new Map<string, string>();
  if (!IMPORTS_BY_FILE.test(file)) return entryPoints;
  const graph = await loadImportGraph(context.head, context);
  const dependents = graph.dependentsOf([file]);
  for (const [test, text] of await context.head.readAll(tests.filter((test) => dependents.has(test)))) {
    const idleLines = text.split("\n").filter((line) => LOADS_NOTHING.test(line));
    // Where a test imports a whole package and nothing in it imports the file, its other files show which copy is loaded.
    const ofPackage = graph.packageFilesOf(test);
    const leadingThere = graph.importsOf(test).filter((imported) => dependents.has(imported));
    const standsApart = leadingThere.length === 1 && ofPackage.includes(file);
    for (const entry of standsApart ? ofPackage : leadingThere) {
      if (!idleLines.some((line) => line.includes(path.posix.parse(entry).name)))
        entryPoints.set(entry, test);
    }
  }
  return entryPoints;
}
