import type { Config } from "../config/config.ts";
import type { TreeId } from "../core/change.ts";
import { digest } from "../core/hash.ts";
import { stampOf, toolchainStamp } from "../platform/stamps.ts";
import type { CacheStore } from "../platform/store.ts";
import type { DependencyEnvironment } from "../workspace/workspace.ts";
import type { TestSelection } from "./runners/runner.ts";
import { hasPassed, type Suite, type SuiteRun } from "./suites/suite.ts";

export interface RunKey {
  tree: TreeId;
  suite: Suite;
  select?: TestSelection;
  environment: DependencyEnvironment;
  ignoredFiles: readonly string[];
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

/**
 * The runs of suites that can stand in for another. The gates of one verdict share the first run of each request,
 * however it ended. Later verdicts get only a complete run that passed, and only while its inputs are unchanged.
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
    return answerFrom(this.#runs.get(id) ?? [], select) ?? answerFrom(await this.#load(id), select);
  }

  async add(key: RunKey, recorded: RecordedRun): Promise<void> {
    const id = this.#idOf(key);
    const runs = [...(this.#runs.get(id) ?? []), { ...recorded, select: key.select ?? {} }];
    this.#runs.set(id, runs);
    // One failure puts every pass of that suite and tree in doubt. What tests print may hold secrets, so it is not kept.
    const kept = runs.every(({ run }) => hasPassed(run)) ? runs : [];
    const stored = kept.map(
      (one): StoredRun => ({ ...one, run: { ...one.run, output: "" }, stamps: one.inputs.map(stampOf) }),
    );
    await this.#store.set(["suite-runs", id], stored);
  }

  async #load(id: string): Promise<StoredRun[]> {
    const stored = (await this.#store.get<StoredRun[]>(["suite-runs", id])) ?? [];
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
function answerFrom(runs: readonly SelectedRun[], select: TestSelection): RecordedRun | undefined {
  const same = runs.find((earlier) => digest(earlier.select) === digest(select));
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
