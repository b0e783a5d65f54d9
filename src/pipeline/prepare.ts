import path from "node:path";
import { type Config, withSettings } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { withReviewer } from "../config/reviewer.ts";
import { compare } from "../platform/git/comparison.ts";
import { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import { type CacheStore, openCache } from "../platform/store.ts";
import { RunHistory } from "../testing/run-history.ts";
import { withOversight } from "./advisory.ts";
import type { JudgeOptions } from "./options.ts";
import { readChange } from "./read-change.ts";
import type { PipelineRun } from "./run-gate.ts";
import { loadWaivers } from "./waivers.ts";

interface PreparedRun {
  run: PipelineRun;
  /** The repository's configuration, without what the call lays over it. */
  rules: Config;
  notes: string[];
}

/** Reads all that a run needs before its first gate: the change, the configuration and the waivers. */
export async function prepare(options: JudgeOptions): Promise<PreparedRun> {
  const cwd = path.resolve(options.cwd ?? ".");
  const repository = await Repository.open(cwd);
  const comparison = await compare(repository, options.change ?? { kind: "uncommitted" });
  const base = new Tree(repository, comparison.base);
  const head = new Tree(repository, comparison.tree);
  const cache = cacheOf(repository, options);

  // --full has no base to take rules from, and is an audit by the project's own.
  const loaded = await loadConfig(isAudit(options) ? head : base, head, cache);
  const config = withOversight(withOptions(loaded.config, options), options, comparison.intent);

  const intent = options.intent ?? comparison.intent;
  const scope = { cwd, paths: options.paths ?? [], ignore: config.ignore };
  const isIntentLogged = options.intent === undefined;
  const { notes, ...read } = await readChange(repository, { ...comparison, intent, isIntentLogged }, scope);
  const signal = options.signal ?? new AbortController().signal;
  const timeUp =
    options.timeLimit === undefined ? undefined : AbortSignal.timeout(Math.ceil(options.timeLimit * 1000));
  const emit = options.onProgress ?? ((): void => undefined);
  const waivers = await loadWaivers({ repository, base, head, cache }, options);
  return {
    run: {
      repository,
      config,
      ...read,
      base,
      head,
      cache,
      waivers,
      isAudit: isAudit(options),
      tests: { history: new RunHistory(cache, config), lastTurn: Promise.resolve() },
      inputs: new Set(),
      signal,
      timeUp,
      emit,
    },
    rules: loaded.config,
    notes: [...loaded.notes, ...notes, ...notesOnState(repository)],
  };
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
