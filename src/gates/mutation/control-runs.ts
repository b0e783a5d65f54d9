import { languageOf } from "../../languages/index.ts";
import type { FileEdits } from "../../testing/session.ts";
import { describeSuite, type SuiteRun } from "../../testing/suites/suite.ts";
import { baselineErrorIn, failsOnCommentEdit, flakySuite } from "./baseline.ts";
import { isGreen, showsContention } from "./run-outcome.ts";
import {
  BudgetEndedError,
  type MutantRunner,
  type MutationJob,
  type Trial,
  UnusableSuiteError,
} from "./strategy.ts";

/** A runner for each workspace in use. */
export type MutantRunners = readonly [MutantRunner, ...MutantRunner[]];

const REMARK = "Proofmark was here.";
const SLOWDOWN = 3;
const SLACK_MS = 4000;

/** The longest that a mutant may take where the unbroken code takes `ms`. */
export function mutantTimeoutMs(ms: number): number {
  return SLOWDOWN * ms + SLACK_MS;
}

/** What earlier runs left in a workspace makes the suite fail there, so no kill in it can be trusted. */
export class DirtyWorkspaceError extends Error {}

/** Runs a suite without mutants, to learn whether its word on them can be trusted. */
export class ControlRuns {
  /** The latest green run of the whole suite. */
  latest: SuiteRun | undefined;
  /** The tests disturb each other, so they run in one workspace, from a clean copy each time. */
  needsIsolation = false;
  readonly #job: MutationJob;

  constructor(job: MutationJob) {
    this.#job = job;
  }

  /** Throws unless the suite is green, and stays so under a harmless edit. */
  async establish(runners: MutantRunners): Promise<void> {
    const [first] = runners;
    const { baseline, controlRuns, texts } = this.#job;
    for (let done = baseline ? 1 : 0; done < controlRuns; done++) {
      const run = await this.#unbroken(first, { afresh: done > 0 });
      const obstacle = baselineErrorIn(run, this.#job);
      if (obstacle) throw done > 0 && run.end === "exited" ? flakySuite(run, this.#job) : obstacle;
    }
    // In all workspaces at once, as the mutants will be.
    const edits = harmlessEdits(texts);
    const runs = await inEach(runners, (runner) => this.#unbroken(runner, { edits }));
    const failure = runs.find((run) => !isGreen(run));
    // Another gate's run does not show that the chosen files hold any test.
    const lack = !failure && this.#job.testFiles && runs[0] && baselineErrorIn(runs[0], this.#job);
    if (lack) throw lack;
    if (!failure) return;

    await this.#insistOnGreen(first, true);
    if (!isGreen(await this.#unbroken(first, { edits, afresh: true }))) throw failsOnCommentEdit(this.#job);
    // Runs that disturb each other do so again. Chance seldom does.
    const again = await inEach(runners, (runner) => this.#unbroken(runner, { edits }));
    if (again.every(isGreen) && !showsContention(failure)) throw flakySuite(failure, this.#job);
    this.needsIsolation = true;
  }

  /** Throws if the suite, which was green, no longer is. The budget keeps time back for this. */
  async recheck(runner: MutantRunner): Promise<SuiteRun> {
    if (this.needsIsolation) return this.#insistOnGreen(runner, true);
    try {
      return await this.#insistOnGreen(runner, false);
    } catch (error) {
      if (!(error instanceof UnusableSuiteError) || isGreen(await this.attempt(runner, {}))) throw error;
      await this.#insistOnGreen(runner, true);
      throw new DirtyWorkspaceError();
    }
  }

  /** Runs for as long as `limitMs` and the budget allow. */
  async attempt(runner: MutantRunner, trial: Trial, limitMs = this.#timeoutMs()): Promise<SuiteRun> {
    const leftMs = this.#job.deadline - performance.now() - (this.latest?.ms ?? 0);
    if (leftMs <= 0) throw new BudgetEndedError();
    const afresh = trial.afresh || this.needsIsolation;
    const run = await runner.run({ ...trial, afresh }, Math.min(limitMs, leftMs));
    if (run.end === "timed-out" && leftMs < limitMs) {
      const remark = `${describeSuite(this.#job.suite)} did not end once in that time: is it in watch mode?`;
      throw new BudgetEndedError(this.latest || this.#job.baseline ? undefined : remark);
    }
    return run;
  }

  async #insistOnGreen(runner: MutantRunner, afresh: boolean): Promise<SuiteRun> {
    const run = await runner.run({ afresh }, this.#timeoutMs());
    if (!isGreen(run)) throw flakySuite(run, this.#job);
    this.latest = run;
    return run;
  }

  async #unbroken(runner: MutantRunner, trial: Trial): Promise<SuiteRun> {
    const run = await this.attempt(runner, trial);
    if (isGreen(run)) this.latest = run;
    return run;
  }

  #timeoutMs(): number {
    return this.#job.context.config.test.timeout * 1000;
  }
}

/** Like `Promise.all`, but a failure waits for the other runners, whose workspaces are still in use. */
export async function inEach<T>(
  runners: readonly MutantRunner[],
  work: (runner: MutantRunner) => Promise<T>,
): Promise<T[]> {
  const working = runners.map(work);
  await Promise.allSettled(working);
  return Promise.all(working);
}

/** Adds a comment to each file, which no test should notice. */
function harmlessEdits(texts: FileEdits): FileEdits {
  return new Map([...texts].map(([file, text]) => [file, withComment(file, text)]));
}

function withComment(file: string, text: string): string {
  const { id: language, commentSyntax } = languageOf(file, text) ?? {};
  if (language === "php") return text.replace(/<\?php\b/, `$& /* ${REMARK} */`);
  const comment = commentSyntax === "hash" ? `# ${REMARK}` : `/* ${REMARK} */`;
  const data = language === "ruby" ? text.search(/^__END__$/m) : -1;
  return data === -1 ? `${text}\n${comment}\n` : `${text.slice(0, data)}${comment}\n${text.slice(data)}`;
}
