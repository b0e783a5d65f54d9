import type { Config } from "../config/config.ts";
import type { TreeId } from "../core/change.ts";
import { digest } from "../core/hash.ts";
import { stampOf, toolchainStamp } from "../platform/stamps.ts";
import type { CacheStore } from "../platform/store.ts";
import type { DependencyEnvironment } from "../workspace/workspace.ts";
import { gistOf } from "./missing-names.ts";
import type { TestSelection } from "./runners/runner.ts";
import { hasPassed, isComplete, type Suite, type SuiteRun } from "./suites/suite.ts";

export interface RunKey {
  tree: TreeId;
  suite: Suite;
  select?: TestSelection;
  environment: DependencyEnvironment;
  ignoredFiles: readonly string[];
  keepsFailures?: boolean;
}

export interface RecordedRun {
  run: SuiteRun;
  /** The programs, dependencies and other files outside the tree that it used. */
  inputs: string[];
}

interface SelectedRun extends RecordedRun {
  select: TestSelection;
}

interface StoredRun extends SelectedRun {
  /** The state of each input when the run ended. */
  stamps: string[];
}

type Shelf = [kind: "suite-runs" | "failed-suite-runs", id: string];

/**
 * The runs of suites that can stand in for another. The gates of one verdict share the first run of each request,
 * however it ended. Later verdicts get only a complete run that passed, unless they ask for failures too, and only
 * while its inputs are unchanged.
 */
export class RunHistory {
  readonly #store: CacheStore;
  readonly #settings: unknown;
  readonly #runs = new Map<string, SelectedRun[]>();

  constructor(store: CacheStore, { workspace, test }: Config) {
    this.#store = store;
    this.#settings = [workspace, test.timeout];
  }

  async find(key: RunKey): Promise<RecordedRun | undefined> {
    const id = this.#idOf(key);
    const select = key.select ?? {};
    return (
      answerFrom(this.#runs.get(id) ?? [], select) ??
      answerFrom(await this.#load(["suite-runs", id]), select) ??
      (key.keepsFailures ? answerFrom(await this.#load(["failed-suite-runs", id]), select) : undefined)
    );
  }

  async add(key: RunKey, recorded: RecordedRun): Promise<void> {
    const id = this.#idOf(key);
    const latest = { ...recorded, select: key.select ?? {} };
    const runs = [...(this.#runs.get(id) ?? []), latest];
    this.#runs.set(id, runs);
    if (runs.every(({ run }) => hasPassed(run))) return this.#keep(["suite-runs", id], latest);
    // One failure puts every pass of that suite and tree in doubt.
    await this.#store.set(["suite-runs", id], []);
    if (key.keepsFailures && isComplete(latest.run) && !latest.run.missing)
      await this.#keep(["failed-suite-runs", id], latest);
  }

  /** What tests print may hold secrets, so it is not kept. */
  async #keep(shelf: Shelf, { run, select, inputs }: SelectedRun): Promise<void> {
    const tests = run.tests.map((test) => ({ ...test, message: test.message && gistOf(test.message) }));
    const output = hasPassed(run) ? "" : gistOf(run.output);
    const others = (await this.#load(shelf)).filter((one) => digest(one.select) !== digest(select));
    const stored: StoredRun = { run: { ...run, tests, output }, select, inputs, stamps: inputs.map(stampOf) };
    await this.#store.set(shelf, [...others, stored]);
  }

  async #load(shelf: Shelf): Promise<StoredRun[]> {
    const stored = (await this.#store.get<StoredRun[]>(shelf)) ?? [];
    return stored.filter(({ inputs, stamps }) => inputs.every((input, at) => stampOf(input) === stamps[at]));
  }

  #idOf({ tree, suite, environment, ignoredFiles }: RunKey): string {
    const { origin, dir, script, isVerbatim, scripts, env } = suite;
    return digest(
      tree,
      [origin, dir, script, isVerbatim, scripts, env],
      environment.id,
      ignoredFiles,
      this.#settings,
      toolchainStamp(),
    );
  }
}

/** The run with this very selection, or else the part of a wider one that concerns the selected files. */
function answerFrom(all: readonly SelectedRun[], select: TestSelection): RecordedRun | undefined {
  const runs = all.filter(
    ({ select: { skipsChecks, lean } }) => (select.skipsChecks || !skipsChecks) && (select.lean || !lean),
  );
  const testsIn = ({ skipsChecks: _checks, lean: _lean, ...tests }: TestSelection): string => digest(tests);
  const same = runs.find((earlier) => testsIn(earlier.select) === testsIn(select));
  const { files } = select;
  if (same || !files) return same;
  const wider = runs.find(
    ({ select: earlier, run }) =>
      !earlier.names &&
      !earlier.bail &&
      files.every((file) => earlier.files?.includes(file) ?? true) &&
      run.tests.every(({ file, isStep }) => isStep || file !== undefined),
  );
  if (!wider) return undefined;
  const tests = wider.run.tests.filter(({ file = "", isStep }) => isStep || files.includes(file));
  return { inputs: wider.inputs, run: { ...wider.run, tests } };
}
