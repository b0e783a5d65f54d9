import type { Settings } from "../config/config.ts";
import type { Selection } from "../core/change.ts";
import { type GateAlias, type GateMode, type Profile, resolveAlias, resolveAliases } from "../core/gates.ts";
import type { RecordedTimes, Shard } from "../core/shard.ts";
import type { Task } from "../core/task.ts";
import type { ProgressEvent, Verdict } from "../core/verdict.ts";

export interface JudgeOptions {
  /** Any folder in the repository. Defaults to the current one. */
  cwd?: string;
  /** Which change. Defaults to the uncommitted work or, when there is none, the branch. */
  change?: Selection;
  /** Narrows the change to these files and folders, relative to `cwd`. */
  paths?: readonly string[];
  /** "run" is every gate, "scan" the built-in scans, "review" the scans and the review. Defaults to "run". */
  job?: "run" | "scan" | "review";
  /** Runs exactly these gates, whatever the others find. */
  only?: readonly string[];
  skip?: readonly string[];
  /** Resumes at this gate: the ones before it answer from the cache or not at all. */
  from?: string;
  /** Does one part of the run. `mergeShards` joins the parts into a verdict on the change. */
  shard?: Shard;
  /** How long each unit of work took before, to balance the shards by. Give every shard the same. */
  times?: RecordedTimes;
  profile?: Profile;
  /** Runs only `secrets`, `tests` and `review`. */
  hotfix?: boolean;
  /** Adds the specialist review passes. */
  deep?: boolean;
  /** The reviewer: a name under `models`, or "provider/model". */
  model?: string;
  /** What the change is meant to do, for the reviewer. */
  intent?: string;
  /** Asks for the overseer. */
  oversee?: boolean;
  /** "irreversible", "launch_gating" or "decorrelation_critical". Each asks for the overseer. */
  tags?: readonly string[];
  /** The run is one turn of a loop that edits and judges, where the overseer is never asked. */
  inFixLoop?: boolean;
  /** Has a model draft a test for each untested function. */
  draftTests?: boolean;
  /** Whether the waivers that the change adds count. By default they do, except under CI. */
  acceptWaivers?: boolean;
  /**
   * Seconds, cut short once a gate blocks. The scans always finish; tools that do not, and any model, are left
   * WAITING. Infinity makes a whole run with no model.
   */
  timeLimit?: number;
  /** Whether nobody waits for the run just now. It then gives way to other runs, and hands its results to the next. */
  isBackground?: () => boolean;
  /** When the verdict was asked for, in milliseconds since 1970. A failure seen since then is not tried again. */
  askedAt?: number;
  /** False runs every gate afresh. */
  cache?: boolean;
  onProgress?: (event: ProgressEvent) => void;
  /** Hears each task for a model, also one whose reply is remembered. Its secrets may not be masked yet. */
  onTask?: (task: Task) => void;
  /** Laid over the configuration of the repository. */
  settings?: Settings & { gates?: Partial<Record<GateAlias, GateMode>> };
  /** Aborting ends every process that the run started, and then rejects. */
  signal?: AbortSignal;
  /** Hears, just before an abort rejects, what the gates had decided. That is never a pass, and earns no receipt. */
  onAbort?: (partial: Verdict) => void;
}

/** The options with each gate under its own name, however it was spelt. */
export function withAliasesResolved(options: JudgeOptions): JudgeOptions {
  const { only, skip, from, settings } = options;
  return {
    ...options,
    only: only?.map(resolveAlias),
    skip: skip?.map(resolveAlias),
    from: from && resolveAlias(from),
    settings: settings?.gates ? { ...settings, gates: resolveAliases<GateMode>(settings.gates) } : settings,
  };
}

export function isNarrowed({ paths, only, skip }: JudgeOptions): boolean {
  return Boolean(paths?.length || only || skip?.length);
}

export function isWholeRun(options: JudgeOptions): boolean {
  const { job = "run", from, hotfix, shard } = options;
  return job === "run" && !isNarrowed(options) && !from && !hotfix && !shard;
}
