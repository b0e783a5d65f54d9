import path from "node:path";
import { type Config, withSettings } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { withReviewer } from "../config/models.ts";
import { WAIVERS_FILE } from "../core/bookkeeping.ts";
import { UsageError } from "../core/errors.ts";
import { GATES } from "../core/gates.ts";
import { type ChangeWaivers, type Waiver, waiversBetween } from "../core/waiver.ts";
import { notTextError } from "../platform/encoding.ts";
import { isInCi } from "../platform/environment.ts";
import { compare, type TreeComparison } from "../platform/git/comparison.ts";
import { findForkPoint } from "../platform/git/history.ts";
import { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import { type CacheStore, openCache, remembered } from "../platform/store.ts";
import { readPrompts } from "../state/prompts.ts";
import { RunHistory } from "../testing/run-history.ts";
import { withOversight } from "./advisory.ts";
import type { JudgeOptions } from "./options.ts";
import { selectGates } from "./plan.ts";
import { readChange } from "./read-change.ts";
import type { PipelineRun } from "./run-gate.ts";

interface PreparedRun {
  run: PipelineRun;
  /** The repository's configuration, without what the call lays over it. */
  rules: Config;
  notes: string[];
}

/** Reads all that a run needs before its first gate: the change, the configuration and the waivers. */
export async function prepare(options: JudgeOptions): Promise<PreparedRun> {
  const { askedAt = Date.now(), isBackground = (): boolean => false } = options;
  // Loaded here, because the schema takes longer to load than a scan takes to run.
  if (options.settings) (await import("../config/call-settings.ts")).refuseUnknownKeys(options.settings);
  const cwd = path.resolve(options.cwd ?? ".");
  const repository = await Repository.open(cwd);
  const comparison = await compare(repository, options.change ?? { kind: "uncommitted" });
  const base = new Tree(repository, comparison.base);
  const head = new Tree(repository, comparison.tree);
  const cache = cacheOf(repository, options);

  // --full has no base to take rules from, and is an audit by the project's own.
  const loaded = await loadConfig(isAudit(options) ? head : base, head, cache);
  const config = withOversight(withOptions(loaded.config, options), options, comparison.intent);

  const intent = options.intent ?? (await gatherIntent(repository, comparison, options));
  const scope = { cwd, paths: options.paths ?? [], ignore: config.ignore };
  const isIntentLogged = options.intent === undefined;
  const sides = { ...comparison, intent, isIntentLogged };
  const { notes, ...read } = await readChange(repository, sides, scope);
  const wantsWholeMerge =
    read.otherSides.length > 0 && selectGates(options).some((gate) => GATES[gate].wholeMerge);
  const whole = wantsWholeMerge
    ? await readChange(repository, sides, { ...scope, isWholeMerge: true })
    : undefined;
  const signal = options.signal ?? new AbortController().signal;
  const emit = options.onProgress ?? ((): void => undefined);
  const waivers = await loadWaivers({ repository, base, head, cache }, options);
  return {
    run: {
      repository,
      config,
      ...read,
      wholeMerge: whole && { change: whole.change, otherSides: whole.otherSides },
      base,
      head,
      cache,
      waivers,
      isAudit: isAudit(options),
      tests: { history: new RunHistory(cache, config), lastTurn: Promise.resolve(), recordings: new Map() },
      inputs: new Set(),
      signal,
      timeUp: deadlineOf(options),
      askedAt,
      isBackground,
      emit,
      onTask: options.onTask,
    },
    rules: loaded.config,
    notes: [...loaded.notes, ...notes, ...notesOnState(repository)],
  };
}

function deadlineOf({ timeLimit }: JudgeOptions): AbortSignal | undefined {
  if (timeLimit === undefined) return undefined;
  if (timeLimit === 0) return AbortSignal.abort();
  return Number.isFinite(timeLimit)
    ? AbortSignal.timeout(Math.ceil(timeLimit * 1000))
    : new AbortController().signal;
}

/** What others have said of the change: a pull request, its commits, and the prompts that an agent was given. */
async function gatherIntent(
  repository: Repository,
  { base, intent: messages }: TreeComparison,
  { change }: JudgeOptions,
): Promise<string> {
  const isUncommitted = messages === "" && ["uncommitted", "staged"].includes(change?.kind ?? "uncommitted");
  const prompts = isUncommitted ? await readPrompts(repository, base) : [];
  return [process.env.PROOFMARK_INTENT?.trim(), messages, ...prompts].filter(Boolean).join("\n\n");
}

function notesOnState({ stateDir, objectDirectories }: Repository): string[] {
  const written = path.dirname(objectDirectories[0]);
  if (written === stateDir) return [];
  return [`The git directory cannot be written, so receipts and records are kept in ${written}.`];
}

function withOptions(
  rules: Config,
  { settings = {}, profile, deep, draftTests, model }: JudgeOptions,
): Config {
  const flags = { profile, ...(deep && { review: { deep } }), ...(draftTests && { test: { draft: true } }) };
  return withReviewer(withSettings(withSettings(rules, settings), flags), model);
}

function isAudit({ change }: JudgeOptions): boolean {
  return change?.kind === "full" || (change?.kind === "range" && change.from === undefined);
}

function cacheOf(repository: Repository, options: JudgeOptions): CacheStore {
  const store = openCache(repository);
  return options.cache === false ? { get: async () => undefined, set: store.set } : store;
}

/** The trees must be whole, with their bookkeeping files. */
async function loadWaivers(
  { repository, base, head, cache }: Pick<PipelineRun, "repository" | "base" | "head" | "cache">,
  { change, acceptWaivers = !isInCi() }: JudgeOptions,
): Promise<ChangeWaivers> {
  const older = change?.kind === "full" ? await findDefaultBranchTree(repository) : base;
  // With nothing to tell old from new, an audit counts them all, and lists them all.
  if (!older) return waiversBetween([], await readWaivers(head, cache), true);
  const [before, after] = await Promise.all([
    // A broken file at the base must not stop the change that mends it.
    readWaivers(older, cache).catch((error) => (error instanceof UsageError ? [] : Promise.reject(error))),
    readWaivers(head, cache),
  ]);
  return waiversBetween(before, after, acceptWaivers);
}

/** --full has no base, so the waivers that the project has agreed to are those of the default branch. */
async function findDefaultBranchTree(repository: Repository): Promise<Tree | undefined> {
  const fork = await findForkPoint(repository);
  return fork && new Tree(repository, fork.tree);
}

/** Remembered, because the parser takes longer to load than a scan takes to run. */
async function readWaivers(tree: Tree, cache: CacheStore): Promise<Waiver[]> {
  if (await tree.isBinary(WAIVERS_FILE)) throw notTextError(WAIVERS_FILE);
  const text = await tree.read(WAIVERS_FILE);
  if (!text) return [];
  return remembered(cache, [WAIVERS_FILE, text], async () =>
    (await import("../config/waivers-file.ts")).parseWaivers(text),
  );
}
