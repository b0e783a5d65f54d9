import type { NotCompared } from "./behaviour/witness.ts";
import type { Observation } from "./finding.ts";
import type { DeletionTrial } from "./mutation/deletion.ts";
import type { MutantCounts } from "./mutation/mutant.ts";
import type { ReviewSummary } from "./review/summary.ts";

/** Every gate, from cheap to costly. Reports keep this order. */
// biome-ignore format: one to a line, so that additions merge
export const GATE_NAMES = [
  "syntax",
  "unicode",
  "secrets",
  "stubs",
  "integrity",
  "errors",
  "scope",
  "lint",
  "tests",
  "behaviour",
  "redgreen",
  "mutation",
  "e2e",
  "smoke",
  "review",
] as const;
export type GateName = (typeof GATE_NAMES)[number];

/** Other spellings, which are taken wherever a user names a gate. */
export const GATE_ALIASES = { behavior: "behaviour" } as const satisfies Record<string, GateName>;
export type GateAlias = keyof typeof GATE_ALIASES;

/** The names and their aliases. */
export const GATE_SPELLINGS = [...GATE_NAMES, ...(Object.keys(GATE_ALIASES) as GateAlias[])] as const;

/** The name that an alias stands for. Any other word is returned as it is. */
export function resolveAlias(name: string): string {
  return Object.hasOwn(GATE_ALIASES, name) ? GATE_ALIASES[name as GateAlias] : name;
}

/** A mapping from gates, with each alias among its keys resolved. */
export function resolveAliases<Value>(
  byGate: Partial<Record<string, Value>>,
): Partial<Record<GateName, Value>> {
  return Object.fromEntries(Object.entries(byGate).map(([name, value]) => [resolveAlias(name), value]));
}

/** All that the code outside a gate's folder knows about the gate. */
export interface GateDefinition {
  /** A scan reads the change, a tool gate runs the project's programs, and a model gate asks a model. */
  kind: "scan" | "tool" | "model";
  /** Completes the sentence "The gate ...". */
  purpose: string;
  /** The gate's mode until the configuration sets one. */
  mode: "block" | "warn" | "block-under-strict";
  /** The gates, besides the scans, that it waits for and that make it pointless when they block. */
  needs?: readonly GateName[];
  /** The gates that it waits for whatever they find, so that the order of a run never depends on timing. */
  follows?: readonly GateName[];
  /** Among those, the gates that it waits for only until they are done with the project's tests. */
  overlaps?: readonly GateName[];
  /** When it runs under the quick profile. The default is always. */
  quick?: "never" | "large-changes";
  /** It runs under `--hotfix`. */
  hotfix?: true;
  /** It runs even when only documentation or other inert files changed. Every scan does. */
  everyRoute?: true;
  /** During a merge it is given every file that the merge brings, since two sides that each pass can fail together. */
  wholeMerge?: true;
  /** Its failure shows that the review's clean cycles so far missed something. */
  resetsCleanCycles?: true;
  /** What it finds depends on the stated intent. */
  readsIntent?: true;
  /** What it finds depends on the findings of this earlier gate. */
  readsFindingsOf?: GateName;
}

export const GATES: Record<GateName, GateDefinition> = {
  syntax: { kind: "scan", purpose: "finds code that does not parse, and conflict markers", mode: "block" },
  unicode: { kind: "scan", purpose: "finds invisible characters and look-alike names", mode: "block" },
  secrets: { kind: "scan", purpose: "finds keys, tokens and passwords", mode: "block", hotfix: true },
  stubs: { kind: "scan", purpose: "finds code that stands in for work not done", mode: "block" },
  integrity: {
    kind: "scan",
    purpose: "finds tests and checks that a change weakens",
    mode: "block",
    readsIntent: true,
  },
  errors: { kind: "scan", purpose: "finds errors that are swallowed", mode: "warn" },
  scope: {
    kind: "scan",
    purpose: "finds edits that do not belong to the change",
    mode: "warn",
    readsIntent: true,
  },
  lint: {
    kind: "tool",
    purpose: "reports what the project's compilers and linters newly complain of",
    mode: "block",
    everyRoute: true,
  },
  tests: {
    kind: "tool",
    purpose: "reports tests that the change breaks, and code that it leaves untested",
    mode: "block",
    hotfix: true,
    wholeMerge: true,
    readsIntent: true,
    resetsCleanCycles: true,
  },
  behaviour: {
    kind: "tool",
    purpose: "shows what the changed code now does differently",
    mode: "block",
    needs: ["tests"],
    readsIntent: true,
  },
  redgreen: {
    kind: "tool",
    purpose: "finds new tests that pass without the change",
    mode: "block-under-strict",
    needs: ["tests"],
    follows: ["behaviour"],
    overlaps: ["behaviour"],
    readsFindingsOf: "behaviour",
    quick: "never",
  },
  mutation: {
    kind: "tool",
    purpose: "finds changed lines that can be broken with no test noticing",
    mode: "block-under-strict",
    needs: ["tests"],
    follows: ["behaviour", "redgreen"],
    overlaps: ["behaviour"],
    quick: "never",
    resetsCleanCycles: true,
  },
  e2e: {
    kind: "tool",
    purpose: "finds changes across components that no test of the whole covers",
    mode: "block",
    quick: "large-changes",
    resetsCleanCycles: true,
  },
  smoke: {
    kind: "tool",
    purpose: "checks that the program still runs",
    mode: "block",
    needs: ["tests"],
    follows: ["behaviour", "redgreen", "mutation"],
    quick: "large-changes",
    resetsCleanCycles: true,
  },
  review: {
    kind: "model",
    purpose: "reports defects that a model found in the change",
    mode: "block",
    needs: ["tests", "smoke"],
    // The reviewer is told what every other gate found, so that it does not repeat them.
    follows: GATE_NAMES,
    hotfix: true,
  },
};

/** A gate's row, for a name that comes from a stored finding and may be one that this release lacks. */
export function findGate(name: string): GateDefinition | undefined {
  return Object.hasOwn(GATES, name) ? GATES[name as GateName] : undefined;
}

export const PROFILES = ["quick", "standard", "strict"] as const;
export type Profile = (typeof PROFILES)[number];

export const GATE_MODES = ["block", "warn", "off"] as const;
export type GateMode = (typeof GATE_MODES)[number];

/** A file that was passed over on purpose, such as a binary or a lock file. It is listed, and is no gap. */
export interface LeftOut {
  file: string;
  reason: string;
}

/** An outside program that a gate ran. */
export interface ToolUse {
  name: string;
  version?: string;
}

/** A gate's account of its part. Shards may have dealt differently, so `merge` holds these against each other. */
export interface DividedWork {
  /** Every unit of the whole run. */
  units: string[];
  /** Those that this shard did, with the milliseconds that each took. */
  done: Record<string, number>;
}

/** What a gate saw. Whether that passes is for `policy.ts` to say. Plain data, so that it can be cached. */
export interface GateResult {
  findings: Observation[];
  /** What was checked, in a few words: "14 tests", "eslint, tsc". */
  summary?: string;
  /** Why the gate had nothing to do. Makes it SKIP. */
  skipped?: string;
  /** Parts of the change that could not be checked, each with its remedy. Makes it PARTIAL. */
  gaps?: string[];
  /** Why the gate could not decide, each with its remedy. Makes it ERROR. */
  faults?: string[];
  /** What the user's own agent has yet to answer, and how. Makes it WAITING. */
  waiting?: string;
  /** Why the gate will not go on until a person steps in. Makes it HALTED. */
  halted?: string;
  /** What weakens a pass, such as tests that fail with and without the change. Makes it WARN, and not PASS. */
  caveat?: string;
  /** Why the tree may have no receipt whatever the verdict: "the tests of the changed code did not run". */
  unproven?: string;
  /** The result may change though the trees do not (a tool was missing, a test failed), so it is not kept. */
  provisional?: boolean;
  /** The gate answered wholly from a store of its own. */
  cached?: boolean;
  leftOut?: LeftOut[];
  tools?: ToolUse[];
  /** How many calls were made on both the old and the new code, and compared. */
  calls?: number;
  notCompared?: NotCompared[];
  /**
   * The files whose old tests all gave an answer on the new source, which makes a guess from their syntax
   * needless.
   */
  answered?: string[];
  /** For each file whose deleted tests `integrity` reported, whether they are a loss. */
  deletions?: DeletionTrial[];
  mutants?: MutantCounts;
  /** How many of them each file of tests was the first to kill, where that is known. */
  killedBy?: Record<string, number>;
  /** How many more did not compile. */
  invalidMutants?: number;
  review?: ReviewSummary;
  /** In a shard, which units of the work there are and which were done here. */
  work?: DividedWork;
}

export const skipped = (reason: string): GateResult => ({ findings: [], skipped: reason });
export const faulted = (reason: string): GateResult => ({ findings: [], faults: [reason] });
