import { loadImportGraph } from "../../../languages/imports/index.ts";
import { roleOf } from "../../../languages/roles.ts";
import { hasFailed, keyOf, type TestResult, type TestSelection } from "../../../testing/runners/runner.ts";
import { isAffectedBy, isSameSuite, type Suite } from "../../../testing/suites/suite.ts";
import type { GateInput } from "../../gate.ts";

/** Experiments on the tests of one source file. */
export class Trial {
  /** The tests that pass with the change as it is. */
  readonly passing: readonly TestResult[];
  readonly #gate: GateInput;
  readonly #file: string;
  readonly #suite: Suite;
  readonly #select: TestSelection;

  private constructor(
    gate: GateInput,
    file: string,
    suite: Suite,
    select: TestSelection,
    passing: TestResult[],
  ) {
    this.#gate = gate;
    this.#file = file;
    this.#suite = suite;
    this.#select = select;
    this.passing = passing;
  }

  /** Undefined if no test that could load the file passes. */
  static async of(file: string, gate: GateInput): Promise<Trial | undefined> {
    const { change, context } = gate;
    const suites = await context.tests.suites(change.tree);
    const suite = suites.findLast((one) => one.tests(file) && isAffectedBy(one, file));
    if (!suite) return undefined;
    const graph = await loadImportGraph(context.head, context);
    const files = [...graph.dependentsOf([file])].filter((path) => roleOf(path) === "test");
    const whole = await context.tests.recall({ tree: change.tree, suite });
    const run =
      whole ??
      (await context.tests.run({
        tree: change.tree,
        suite,
        select: { files: files.length > 0 ? files : undefined, skipsChecks: true },
      }));
    const all = run.tests.filter(({ status, isStep }) => status === "passed" && !isStep);
    const near = all.filter((test) => test.file && files.includes(test.file));
    const select = near.length > 0 ? { files: [...new Set(near.flatMap((test) => test.file ?? []))] } : {};
    return all.length > 0 ? new Trial(gate, file, suite, select, near.length > 0 ? near : all) : undefined;
  }

  /** Those of the passing tests that fail on the base, in any way or in one that `counts`. */
  async fixed(counts: (failure: TestResult) => boolean = () => true): Promise<TestResult[]> {
    const paths = await this.#gate.context.base.paths();
    const files = this.#select.files?.filter((file) => paths.has(file));
    if (files?.length === 0) return [];
    const failed = (await this.#runOnBase({ files })).filter(hasFailed).filter(counts);
    const brokenFiles = failed.filter(({ status }) => status === "broken").map(({ file }) => file);
    const keys = new Set(failed.map(keyOf));
    return this.passing.filter((test) => keys.has(keyOf(test)) || brokenFiles.includes(test.file));
  }

  /** Those of the passing tests that fail when the file holds this text. */
  async failingWith(text: string): Promise<TestResult[]> {
    const keys = new Set(
      (await this.#run(this.#select, text)).filter(({ status }) => status === "failed").map(keyOf),
    );
    return this.passing.filter((test) => keys.has(keyOf(test)));
  }

  async failsAlone(test: TestResult, side: "base" | "head"): Promise<boolean> {
    const select = { files: test.file ? [test.file] : undefined, names: [test.name], alone: true };
    const results = await (side === "base" ? this.#runOnBase(select) : this.#run(select));
    return results.some((result) => keyOf(result) === keyOf(test) && result.status === "failed");
  }

  async #run(select: TestSelection, text?: string): Promise<TestResult[]> {
    const { change, context } = this.#gate;
    context.progress(`finding out why the tests of ${this.#file} pass`);
    await using session = await context.tests.open(change.tree, this.#suite);
    if (text !== undefined) await session.edit(new Map([[this.#file, text]]));
    const timeoutMs = context.config.test.timeout * 1000;
    return (await session.run({ select: { ...select, skipsChecks: true }, timeoutMs })).tests;
  }

  async #runOnBase(select: TestSelection): Promise<TestResult[]> {
    const { change, context } = this.#gate;
    const suite = (await context.tests.suites(change.base)).find((one) => isSameSuite(one, this.#suite));
    if (!suite) return [];
    return (await context.tests.run({ tree: change.base, suite, select: { ...select, skipsChecks: true } }))
      .tests;
  }
}
