import type { Config } from "../config/config.ts";
import type { Change, TreeId } from "../core/change.ts";
import { explanationOf } from "../core/errors.ts";
import type { Finding } from "../core/finding.ts";
import { faulted, GATES, type GateResult, skipped } from "../core/gates.ts";
import { maskSecrets } from "../core/secrets/mask.ts";
import type { Task } from "../core/task.ts";
import type { ProgressEvent } from "../core/verdict.ts";
import type { ChangeWaivers } from "../core/waiver.ts";
import type { GateContext } from "../gates/gate.ts";
import type { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import type { CacheStore } from "../platform/store.ts";
import { type SharedTestState, TestExecutor } from "../testing/executor.ts";
import { openWorkspaces } from "../workspace/index.ts";
import { maskResult } from "./masking.ts";
import type { GateStep } from "./plan.ts";
import { GATE_LOADERS } from "./registry.ts";
import { cachedResult } from "./result-cache.ts";

/** A run earns no receipt if a gate was skipped for this reason. */
export const SKIPPED_BEFORE_FROM = "comes before --from, and has no remembered result";

/** What the gates of one run share. */
export interface PipelineRun {
  repository: Repository;
  config: Config;
  change: Change;
  /** During a merge, the change as seen from each of the other parents. */
  otherSides: readonly Change[];
  /** During a merge, the same two with every file that differs, for the gates that ask for them. */
  wholeMerge?: Pick<PipelineRun, "change" | "otherSides">;
  /** The edits to Proofmark's own records, which `change` leaves out. */
  bookkeeping?: Change;
  base: Tree;
  head: Tree;
  cache: CacheStore;
  waivers: ChangeWaivers;
  isAudit: boolean;
  tests: SharedTestState;
  /** The programs and dependency folders that its gates have used, for the receipt. */
  inputs: Set<string>;
  signal: AbortSignal;
  /** Aborts when the run's time limit is reached, if it has one. */
  timeUp?: AbortSignal;
  askedAt: number;
  isBackground(): boolean;
  emit(event: ProgressEvent): void;
  onTask?: (task: Task) => void;
}

/** Hears what a gate has found by the time that it is done with the project's tests. */
export type HandOverListener = (soFar: GateResult) => void;

/** Runs one gate on one change, or recalls its result. A gate that crashes has not decided. */
export async function runGate(
  run: PipelineRun,
  step: GateStep,
  change: Change,
  earlier: readonly Finding[],
  onHandOver?: HandOverListener,
): Promise<GateResult> {
  const { kind } = GATES[step.gate];
  // The review remembers each reply by itself, and must count the calls of this run only.
  const cached = kind === "model" ? undefined : cachedResult(run, step, change, earlier);
  const recalled = await cached?.recall();
  for (const input of recalled?.inputs ?? []) run.inputs.add(input);
  if (recalled) return recalled.result;
  if (step.rememberedOnly) return skipped(SKIPPED_BEFORE_FROM);
  run.signal.throwIfAborted();

  const inputs = new Set<string>();
  let result: GateResult;
  try {
    const gate = await GATE_LOADERS[step.gate]();
    const context = contextFor(run, step, change, inputs);
    await using tests = context.tests;
    const handOver = async (findings: GateResult["findings"]): Promise<void> => {
      await tests.endTurn();
      onHandOver?.(await maskResult({ findings }, change, run.head));
    };
    result = await gate(change, { ...context, tests, earlier, handOver });
  } catch (error) {
    result = faulted(explanationOf(error));
  }
  run.signal.throwIfAborted();
  result = await maskResult(result, change, run.head);
  await cached?.remember(result, inputs);
  for (const input of inputs) run.inputs.add(input);
  return result;
}

/** `inputs` collects the files outside the tree that the gate uses. */
export function contextFor(
  run: PipelineRun,
  step: Pick<GateStep, "gate" | "after" | "before" | "share">,
  change: Change,
  inputs: Set<string>,
): Omit<GateContext, "earlier"> {
  const { repository, config, head, cache, signal } = run;
  const base = change.base === run.base.id ? run.base : new Tree(repository, change.base);
  const treeOf = (id: TreeId): Tree =>
    [head, base].find((tree) => tree.id === id) ?? new Tree(repository, id);
  const onInput = (file: string): unknown => inputs.add(file);
  const progress = (doing: string): void =>
    run.emit({ kind: "step", gate: step.gate, doing: maskSecrets(doing) });
  const workspaces = openWorkspaces(repository, {
    include: config.workspace.include,
    install: config.workspace.install,
    change,
    progress,
    memoryMb: config.workspace.memory,
    secretNames: Object.values(config.models).flatMap(
      (model) => ("apiKeyEnv" in model && model.apiKeyEnv) || [],
    ),
    signal,
    onInput,
  });
  return {
    repository,
    config,
    base,
    head,
    cache,
    isAudit: run.isAudit,
    signal,
    after: step.after,
    before: step.before ?? [],
    share: step.share,
    waivers: run.waivers.inForce,
    progress,
    handOver: async () => {},
    onTask: run.onTask,
    workspaces,
    tests: new TestExecutor({ config, treeOf, workspaces, cache, shared: run.tests, onInput, progress }),
  };
}
