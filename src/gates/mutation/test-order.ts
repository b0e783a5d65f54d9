import { posix } from "node:path";
import { digest } from "../../core/hash.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { hasRun } from "../../testing/runners/runner.ts";
import { describeSuite, type Suite, type SuiteRun } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";

const VERSION = 1;
const MAX_REMEMBERED = 2000;
const MAX_RUNNERS_UP = 8;
/** A suite quicker than this is mostly start-up, which a selection would only pay twice. */
const QUICK_MS = 1000;

/** A test that killed a mutant. */
export interface KillingTest {
  /** The test's file, from the repository's root. */
  file: string;
  /** The test's name within that file, in the terms of the strategy that ran it. */
  name?: string;
}

interface Kill {
  source: string;
  line: number;
  /** A digest of the line's text, by which the line is found again once it has moved. */
  code: string;
  test: KillingTest;
}

/** The sets of test files worth running before the whole suite. `coveredBy` are those known to reach the mutant. */
export type TestSelector = (mutant: Mutant, coveredBy?: readonly string[]) => string[][];

interface OrderedJob extends GateInput {
  suite: Suite;
  /** The head's text of each file that has mutants. */
  texts: ReadonlyMap<string, string>;
}

/** Guesses which tests will kill a mutant, from this run's kills and earlier runs'. A wrong guess only costs time. */
export class TestOrder {
  readonly #job: OrderedJob;
  /** The latest comes first. */
  #kills: Kill[];

  private constructor(job: OrderedJob, kills: Kill[]) {
    this.#job = job;
    this.#kills = kills;
  }

  static async load(job: OrderedJob): Promise<TestOrder> {
    return new TestOrder(job, (await job.context.cache.get<Kill[]>(keyOf(job))) ?? []);
  }

  save(): Promise<void> {
    return this.#job.context.cache.set(keyOf(this.#job), this.#kills.slice(0, MAX_REMEMBERED));
  }

  record(mutant: Mutant, test: KillingTest): void {
    const kill = { source: mutant.file, line: mutant.line, code: this.#codeOf(mutant), test };
    const isRepeated = (old: Kill): boolean =>
      old.code === kill.code && old.test.file === test.file && old.test.name === test.name;
    this.#kills = [kill, ...this.#kills.filter((old) => !isRepeated(old))];
  }

  /** The tests that have killed in the mutant's file, those of the nearest lines first. */
  killersNear(mutant: Mutant): KillingTest[] {
    const code = this.#codeOf(mutant);
    const distance = (kill: Kill): number => (kill.code === code ? -1 : Math.abs(kill.line - mutant.line));
    return this.#kills
      .filter(({ source }) => source === mutant.file)
      .sort((a, b) => distance(a) - distance(b))
      .map(({ test }) => test);
  }

  /** The test files to try first on any mutant: those that have killed in the changed files, then those that changed. */
  likelyFiles(): string[] {
    const { change, texts } = this.#job;
    const killers = this.#kills.filter(({ source }) => texts.has(source)).map(({ test }) => test.file);
    const changed = change.files.map(({ path }) => path).filter((path) => roleOf(path) === "test");
    return [...new Set([...killers, ...changed])];
  }

  /** For strategies that start the runner for each try: the likeliest file, then the next few. `run` is a whole one. */
  async selectorFor(run: SuiteRun | undefined): Promise<TestSelector> {
    const { change, context } = this.#job;
    const canSelect = run?.runners.length === 1 && run.ms > QUICK_MS;
    const tests = new Set(canSelect ? run.tests.filter(hasRun).flatMap(({ file }) => file ?? []) : []);
    const graph = tests.size > 1 ? await loadImportGraph(context.head, context) : undefined;
    const changed = change.files.map(({ path }) => path);
    return (mutant, coveredBy) => {
      const reaching = coveredBy ?? [...(graph?.dependentsOf([mutant.file]) ?? [])];
      const stem = posix.parse(mutant.file).name.toLowerCase();
      const candidates = [
        ...this.killersNear(mutant).map(({ file }) => file),
        ...reaching.filter((test) => changed.includes(test)),
        ...(coveredBy ?? []),
        ...[...tests].filter((test) => posix.basename(test).toLowerCase().includes(stem)),
        ...changed,
        ...reaching,
      ];
      const likely = [...new Set(candidates)].filter((test) => tests.has(test));
      const selections = [likely.slice(0, 1), likely.slice(1, 1 + MAX_RUNNERS_UP).sort()];
      return selections.filter(({ length }) => length > 0 && length <= tests.size / 2);
    };
  }

  #codeOf({ file, line }: Mutant): string {
    return digest(file, this.#job.texts.get(file)?.split("\n", line)[line - 1]?.trim() ?? "");
  }
}

function keyOf({ suite }: OrderedJob): unknown {
  return ["mutation test order", VERSION, describeSuite(suite)];
}
