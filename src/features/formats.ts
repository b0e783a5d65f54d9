// The files are feature-forge's, so that a team can switch either way.
import type { StageId, VerifyId } from "./stages.ts";

export const STATE_FILE = ".pipeline-state.json";
export const EPIC_STATE_FILE = ".epic-state.json";
export const MANIFEST_FILE = "epic-manifest.json";

export const STAGE_STATUSES = ["pending", "in-progress", "complete", "stale", "skipped"] as const;
export const VERIFY_STATUSES = [
  "passed",
  "findings-reported",
  "findings-applied",
  "auto-verify-pending",
  "skipped",
] as const;
export const EPIC_STATUSES = ["active", "paused", "abandoned", "complete"] as const;
export const CONTRACT_KINDS = ["function", "type", "endpoint", "module", "event"] as const;
export type VerifyStatus = (typeof VERIFY_STATUSES)[number];

export interface StageEntry {
  status: (typeof STAGE_STATUSES)[number];
  version?: number;
  artifacts?: string[];
  startedAt?: string;
  completedAt?: string | null;
  commitHash?: string | null;
  basedOnVersions?: Partial<Record<StageId, number>>;
  /** Proofmark's own key: `next` has asked for a new version, and takes the files for it when it is run again. */
  briefed?: boolean;
}

export interface VerifyEntry {
  /** Another tool may have written a status that is none of these. */
  status: VerifyStatus | "pending";
  findingsFile?: string;
  findingsCount?: number;
  verifiedAt?: string;
  fixedAt?: string;
  commitHash?: string | null;
  verifiedStageVersion?: number;
  scheduledAt?: string;
  scheduledStageVersion?: number;
  /** Proofmark's own key: a digest of each artifact as it was verified. */
  artifactDigests?: Record<string, string>;
  /** Proofmark's own key: it passed with no review of the content. */
  mechanicalOnly?: boolean;
  /** Proofmark's own key: the result is of its own checks, and not one that it was told. */
  checked?: boolean;
}

interface Raised {
  raisedBy: string;
  raisedAt: string;
}

/** .pipeline-state.json */
export interface FeatureState {
  feature: string;
  createdAt: string;
  updatedAt: string;
  currentStage: string;
  pipelineStatus: "active" | "paused" | "abandoned";
  epic?: string;
  branch?: string;
  notes?: string;
  /** Proofmark's own key. A feature without it may have items that were finished before evidence was kept. */
  keepsEvidence?: boolean;
  stages: Partial<Record<StageId, StageEntry>> & Partial<Record<VerifyId, VerifyEntry>>;
  deferredDecisions?: (Raised & {
    question: string;
    rationale?: string;
    targetStage?: string;
    status: "open" | "addressed" | "dismissed";
  })[];
  epicChangeRequests?: (Raised & {
    kind: "add-feature" | "redep" | "move-boundary" | "split";
    target: string;
    rationale: string;
    blocksCurrent: boolean;
    status: "open" | "applied" | "dismissed";
  })[];
}

/** .epic-state.json */
export interface EpicState {
  epic: string;
  updatedAt: string;
  stages: { "forge-verify-epic"?: VerifyEntry };
}

/** epic-manifest.json */
export interface EpicManifest {
  schemaVersion: 1;
  revision: number;
  epic: string;
  description: string;
  status: (typeof EPIC_STATUSES)[number];
  narrativeDoc: string;
  createdAt: string;
  updatedAt: string;
  features: {
    name: string;
    charter: string;
    dependsOn: string[];
    mutatesShared?: string[];
    exposes: { name: string; kind: (typeof CONTRACT_KINDS)[number]; summary: string }[];
    consumes: { from: string; name: string; summary: string }[];
  }[];
}

/** backlog.json */
export interface Backlog {
  schemaVersion?: "1";
  project: string;
  description: string;
  items: {
    id: string;
    type: "bug" | "bugfix" | "refactor" | "feature" | "chore" | "test";
    /** From 1, which goes first, to 4. */
    priority: number;
    title: string;
    description: string;
    acceptanceCriteria: string[];
    status: "pending" | "in_progress" | "done" | "blocked";
    completedAt?: string | null;
    blockedReason?: string;
    needsHuman?: boolean;
    dependsOn?: string[];
    specReferences?: string[];
    notes?: string;
  }[];
}

/** The present, as the files write it: UTC, in whole seconds. */
export function now(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, "Z");
}

export type BacklogItem = Backlog["items"][number];

export type EpicMember = EpicManifest["features"][number];
