import path from "node:path";
import { type Config, withSettings } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { withReviewer } from "../config/reviewer.ts";
import { type Change, changedLineCount } from "../core/change.ts";
import { sortFindings, statusOf } from "../core/policy.ts";
import { isSetback } from "../core/review/rounds.ts";
import { routeOf } from "../core/route.ts";
import { checkShard } from "../core/shard.ts";
import type { ChangeSummary, Verdict } from "../core/verdict.ts";
import { listWaivers } from "../core/waiver.ts";
import { effectsOf } from "../languages/effects.ts";
import { compare } from "../platform/git/comparison.ts";
import { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import { openCache, type Store } from "../platform/store.ts";
import { notesOnEarlierCommits } from "../receipts/branch.ts";
import { forgetAttempts } from "./attempts.ts";
import { settleReceipt } from "./earning.ts";
import { execute } from "./execute.ts";
import { wantsAdvice, withOversight } from "./lanes.ts";
import type { JudgeOptions } from "./options.ts";
import { plan, selectGates } from "./plan.ts";
import { readChange } from "./read-change.ts";
import { recorded } from "./record.ts";
import type { Run } from "./run-gate.ts";
import { asShard, configFor } from "./shards/part.ts";
import { keepLastRun } from "./verdicts/last-run.ts";
import { loadWaivers } from "./waivers.ts";

/**
 * Judges a change in a git repository. A gate that cannot decide makes a verdict too, with the status
 * "error". A wrong call or configuration rejects with a UsageError, and an abort with the signal's reason.
 */
export async function judge(options: JudgeOptions = {}): Promise<Verdict> {
  const started = performance.now();
  const gates = selectGates(options);
  const shard = options.shard && checkShard(options.shard);
  const { run, rules, notes } = await prepare(options);
  const change = summarise(run.change);
  run.emit({ kind: "planned", change, gates });

  const route = routeOf(run.change.files.flatMap(effectsOf), options.hotfix ?? false);
  const isAdvised = route !== "code" && (await wantsAdvice(run.change, run.config));
  const [outcomes, warnings] = await Promise.all([
    execute(
      { ...run, config: configFor(run.config, shard) },
      plan(gates, { ...run, route, isAdvised }, options),
    ),
    notesOnEarlierCommits(run.repository, change.base),
  ]);
  const rows = outcomes.map((outcome) => outcome.row);
  if (rows.some(({ gate, result }) => result === "FAIL" && isSetback(gate))) {
    await (await import("../gates/review/state.ts")).noteSetback(run.repository);
  }
  const status = statusOf(rows);
  const waived = sortFindings(outcomes.flatMap((outcome) => outcome.waived));
  const waivers = listWaivers(run.waivers, waived);
  if (status === "pass" && isWholeRun(options)) await forgetAttempts(run.repository);
  const review = outcomes.find((outcome) => outcome.result.review)?.result.review;
  const verdict: Verdict = {
    version: 1,
    passed: status === "pass",
    status,
    profile: run.config.profile,
    route,
    change,
    gates: rows,
    findings: sortFindings(outcomes.flatMap((outcome) => outcome.findings)),
    ...(waived.length > 0 && { waived }),
    ...(waivers.length > 0 && { waivers }),
    ...(review && { review }),
    notes: [...notes, ...notesOnScope(options, change), ...warnings],
    ms: Math.round(performance.now() - started),
  };
  const receipt = await settleReceipt(verdict, run, rules, options);
  const settled = { ...verdict, ...(receipt && { receipt }) };
  // The ledger would take the findings of the other shards for fixed, and this one's ids for final.
  const given = await (shard
    ? asShard(settled, shard, run, outcomes, options)
    : recorded(settled, run, options));
  await keepLastRun(run.repository, given);
  return given;
}

export async function prepare(options: JudgeOptions): Promise<{ run: Run; rules: Config; notes: string[] }> {
  const cwd = path.resolve(options.cwd ?? ".");
  const repository = await Repository.open(cwd);
  const comparison = await compare(repository, options.change ?? { kind: "uncommitted" });
  const base = new Tree(repository, comparison.base);
  const head = new Tree(repository, comparison.tree);
  const cache = cacheOf(repository, options);

  // --full has no base to take rules from, and is an audit by the project's own.
  const loaded = await loadConfig(isAudit(options) ? head : base, head, cache);
  const test = options.draftTests ? { draft: true } : undefined;
  const chosen = withReviewer(
    withSettings(withSettings(loaded.config, options.settings ?? {}), {
      profile: options.profile,
      ...(options.deep && { review: { deep: true } }),
      test,
    }),
    options.model,
  );
  const config = withOversight(chosen, options, comparison.intent);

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
      suiteRuns: new Map(),
      signal,
      timeUp,
      emit,
    },
    rules: loaded.config,
    notes: [...loaded.notes, ...notes],
  };
}

function isWholeRun({ job = "run", paths, only, skip, from, hotfix, shard }: JudgeOptions): boolean {
  return job === "run" && !paths?.length && !only && !skip?.length && !from && !hotfix && !shard;
}

function isAudit({ change }: JudgeOptions): boolean {
  return change?.kind === "full" || (change?.kind === "range" && change.from === undefined);
}

function cacheOf(repository: Repository, options: JudgeOptions): Store {
  const store = openCache(repository);
  return options.cache === false ? { get: async () => undefined, set: store.set } : store;
}

function summarise({ base, tree, baseLabel, headLabel, files }: Change): ChangeSummary {
  return { base, tree, baseLabel, headLabel, files: files.length, lines: changedLineCount(files) };
}

function notesOnScope({ paths, only, skip }: JudgeOptions, change: ChangeSummary): string[] {
  const notes: string[] = [];
  if (paths?.length) notes.push(`Only changes under ${paths.join(", ")} were judged.`);
  if (only) notes.push(`Only these gates were asked for: ${only.join(", ")}.`);
  if (skip?.length) notes.push(`These gates were left out: ${skip.join(", ")}.`);
  if (change.base === change.tree)
    notes.push('To judge the last commit, use "--base HEAD~1"; for every file, "--full".');
  return notes;
}
