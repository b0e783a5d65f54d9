import path from "node:path";
import { digest } from "../../../../core/hash.ts";
import type { Mutant } from "../../../../core/mutation/mutant.ts";
import type { ImportGraph } from "../../../../languages/imports/graph.ts";
import { loadImportGraph } from "../../../../languages/imports/index.ts";
import { hasRun } from "../../../../testing/runners/runner.ts";
import { describeSuite } from "../../../../testing/suites/suite.ts";
import type { MutationJob } from "../../job.ts";
import type { TimedRun } from "./index.ts";

const VERSION = 1;
const MOST_REMEMBERED = 2000;
const MOST_RUNNERS_UP = 8;
/** A suite quicker than this is mostly start-up, which a selection would only pay twice. */
const QUICK_MS = 1000;

/** Guesses which test files will kill a mutant. A wrong guess costs time and nothing else. */
export class Killers {
  readonly #job: MutationJob;
  readonly #tests: ReadonlySet<string>;
  readonly #graph: ImportGraph | undefined;
  /** The last killer of each place: a file, or a line of one, known by its text. */
  readonly #byPlace: Map<string, string>;

  private constructor(
    job: MutationJob,
    tests: ReadonlySet<string>,
    known: [string, string][],
    graph?: ImportGraph,
  ) {
    this.#job = job;
    this.#tests = tests;
    this.#byPlace = new Map(known);
    this.#graph = graph;
  }

  static async recall(job: MutationJob, run: TimedRun | undefined): Promise<Killers> {
    const { context } = job;
    const canSelect = run?.runners.length === 1 && run.ms > QUICK_MS;
    const tests = new Set(canSelect ? run.tests.filter(hasRun).flatMap(({ file }) => file ?? []) : []);
    const graph = tests.size > 1 ? await loadImportGraph(context.head, context) : undefined;
    return new Killers(job, tests, (await context.cache.get(keyOf(job))) ?? [], graph);
  }

  /** The selections worth running before the whole suite: the likeliest file, then the next few. */
  selectionsFor(mutant: Mutant, coveredBy?: readonly string[]): string[][] {
    const { file } = mutant;
    const changed = this.#job.change.files.map((changedFile) => changedFile.path);
    const reaching = coveredBy ?? [...(this.#graph?.dependentsOf([file]) ?? [])];
    const stem = path.posix.parse(file).name.toLowerCase();
    const candidates = [
      ...this.#placesOf(mutant).flatMap((place) => this.#byPlace.get(place) ?? []),
      ...reaching.filter((test) => changed.includes(test)),
      ...(coveredBy ?? []),
      ...[...this.#tests].filter((test) => path.posix.basename(test).toLowerCase().includes(stem)),
      ...changed,
      ...reaching,
    ];
    const likely = [...new Set(candidates)].filter((test) => this.#tests.has(test));
    const selections = [likely.slice(0, 1), likely.slice(1, 1 + MOST_RUNNERS_UP).sort()];
    return selections.filter(({ length }) => length > 0 && length <= this.#tests.size / 2);
  }

  note(mutant: Mutant, killer: string): void {
    for (const place of this.#placesOf(mutant)) {
      this.#byPlace.delete(place);
      this.#byPlace.set(place, killer);
    }
  }

  remember(): Promise<void> {
    return this.#job.context.cache.set(keyOf(this.#job), [...this.#byPlace].slice(-MOST_REMEMBERED));
  }

  #placesOf({ file, line }: Mutant): string[] {
    const code = this.#job.texts.get(file)?.split("\n", line)[line - 1] ?? "";
    return [digest(file, code.trim()), file];
  }
}

function keyOf({ suite }: MutationJob): unknown {
  return ["mutation killers", VERSION, describeSuite(suite)];
}
