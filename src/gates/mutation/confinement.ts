// Mutants are code that nobody wrote, so they run confined. So do their controls, and a refusal is never a kill.
import { clip } from "../../core/text.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { hasRun, type TestResult, withoutSteps } from "../../testing/runners/runner.ts";
import type { TestSession } from "../../testing/session.ts";
import { withoutCheckers } from "../../testing/suites/checkers.ts";
import { describeSuite, type SuiteRun } from "../../testing/suites/suite.ts";
import { confine } from "../../workspace/sandbox/confined-workspace.ts";
import { findConfiner } from "../../workspace/sandbox/confiners.ts";
import { maySkipItself } from "./skipping-tests.ts";
import { BudgetEndedError, type MutationJob, UnusableSuiteError } from "./strategy.ts";

/** The languages whose interpreters can guard themselves. Their imports also name one file each. */
const SCRIPTS = /\.([cm]?[jt]sx?|py)$/;
/** A script that sets these would drop the guards. */
const GUARDS_VARIABLES = /\b(NODE_OPTIONS|PYTHONPATH)=/;

export const CANNOT_CONFINE =
  "nothing on this machine can keep a mutant from writing outside its copy. " +
  "On Linux, install bubblewrap or Perl, and allow user namespaces or Landlock. On macOS, run outside any other sandbox.";

/** Holds a workspace in which the job's suite runs confined. */
export async function openConfined({ change, context, suite, texts }: MutationJob): Promise<TestSession> {
  const session = await context.tests.open(change.tree, suite);
  const request = { original: context.repository.root, edited: [...texts.keys()] };
  try {
    session.workspace = await confine(session.workspace, request);
    return session;
  } catch (error) {
    await session[Symbol.asyncDispose]();
    throw error;
  }
}

/** Whether mutants of these files can be confined here, when these scripts start them. */
export async function canConfine(
  files: readonly string[],
  scripts: readonly string[] = [],
): Promise<boolean> {
  if (await findConfiner()) return true;
  return (
    files.every((file) => SCRIPTS.test(file)) && !scripts.some((script) => GUARDS_VARIABLES.test(script))
  );
}

/** Finds the tests that pass only when they are free to write anywhere and to use the network. */
export class RefusedTests {
  readonly #job: MutationJob;
  #free: SuiteRun | undefined;
  #confined: SuiteRun | undefined;

  constructor(job: MutationJob) {
    this.#job = { ...job, suite: withoutCheckers(job.suite) };
    this.#free = job.baseline;
  }

  /** The unmutated suite's run without confinement. It also downloads whatever the build still lacks. */
  async runFree(): Promise<SuiteRun> {
    const { change, context, suite } = this.#job;
    this.#free ??= await this.#runIn(context.tests.open(change.tree, suite));
    return this.#free;
  }

  async runConfined(): Promise<SuiteRun> {
    this.#confined ??= await this.#runIn(openConfined(this.#job));
    return this.#confined;
  }

  /** The test files without any refused test. */
  async unaffectedFiles(): Promise<string[]> {
    const refused = new Set((await this.#find()).map(({ file }) => file));
    if (refused.size === 0 || refused.has(undefined)) return [];
    const files = (await this.runFree()).tests.filter(hasRun).flatMap(({ file }) => file ?? []);
    return [...new Set(files)].filter((file) => !refused.has(file));
  }

  /** Those of the source files in which a refused test might have killed a mutant. A test may skip itself unseen. */
  async reachedAmong(sources: readonly string[]): Promise<string[]> {
    const { context, suite } = this.#job;
    if (sources.length === 0 || !(this.#confined || (await maySkipItself(suite, context.head)))) return [];
    if ((await this.runConfined()).tests.every(({ status }) => status === "passed") && !this.#free) return [];
    const refused = await this.#find();
    if (refused.length === 0) return [];
    const graph = await loadImportGraph(context.head, context);
    return sources.filter((source) => {
      const dependents = graph.possibleDependentsOf([source]);
      return !SCRIPTS.test(source) || refused.some(({ file }) => !file || dependents.has(file));
    });
  }

  async describe(): Promise<UnusableSuiteError> {
    const [test] = await this.#find();
    const culprit = test ? ` (${clip(test.name || test.file || "", 100)})` : "";
    return new UnusableSuiteError(
      "lack",
      `Mutants were left out, because ${describeSuite(this.#job.suite)} has tests that pass only if they may write ` +
        `outside the project or use the network${culprit}, which a mutant may not. ` +
        "Have them write to the temporary folder and start their own servers, or set mutation.testCommand.",
    );
  }

  async #find(): Promise<TestResult[]> {
    const passedIn = (run: SuiteRun): TestResult[] =>
      withoutSteps(run).tests.filter(({ status }) => status === "passed");
    const free = passedIn(await this.runFree());
    const { tests, crashed } = await this.runConfined();
    const statuses = new Map(tests.map(({ id, status }) => [id, status]));
    // A test's name may hold a time or a path, so one that is merely absent counts only if its file broke.
    const broken = new Set(tests.filter(({ status }) => status === "broken").map(({ file }) => file));
    const fallback = (file?: string): string => (crashed || broken.has(file) ? "broken" : "passed");
    return free.filter(({ id, file }) => (statuses.get(id) ?? fallback(file)) !== "passed");
  }

  async #runIn(opening: Promise<TestSession>): Promise<SuiteRun> {
    const { context, deadline, testFiles } = this.#job;
    await using session = await opening;
    const limitMs = context.config.test.timeout * 1000;
    const run = await session.run({
      select: testFiles && { files: testFiles },
      timeoutMs: Math.max(1, Math.min(limitMs, deadline - performance.now())),
    });
    if (performance.now() >= deadline) throw new BudgetEndedError();
    return run;
  }
}
