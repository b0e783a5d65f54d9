// The evidence for each item, which goes into the item's own commit.
import path from "node:path";
import * as z from "zod/mini";
import { maskAll } from "../../core/secrets/mask.ts";
import { readJson, updateJson } from "../files.ts";
import type { Feature } from "../locate.ts";
import type { NamedTest } from "./criteria.ts";

export interface CriterionEvidence {
  /** As the backlog had it. Evidence for other words is none. */
  criterion: string;
  tests: NamedTest[];
  reviewer?: { model: string; file: string; quote: string };
  person?: { name: string; at: string; why: string };
}

export interface MutantEvidence {
  total: number;
  killed: number;
  /** How many of them fell to a file that holds a criterion's test, where the engine tells. */
  killedByItsTests?: number;
  /** Why none were tried, or not all. */
  untried?: string;
}

export interface ItemEvidence {
  criteria: CriterionEvidence[];
  mutants?: MutantEvidence;
}

interface EvidenceFile {
  schemaVersion: 1;
  items: Record<string, ItemEvidence>;
}

const NAMED_TEST = z.object({ file: z.optional(z.string()), name: z.string(), failedBefore: z.boolean() });
const CRITERION = z.object({
  criterion: z.string(),
  tests: z.array(NAMED_TEST),
  reviewer: z.optional(z.object({ model: z.string(), file: z.string(), quote: z.string() })),
  person: z.optional(z.object({ name: z.string(), at: z.string(), why: z.string() })),
});
const EVIDENCE = z.object({
  schemaVersion: z.custom((value) => value === 1, "1, the only version that this Proofmark reads"),
  items: z.record(z.string(), z.object({ criteria: z.array(CRITERION) })),
});

export function evidenceFileOf({ dir }: Feature): string {
  return path.join(dir, ".verification", "evidence.json");
}

/** By the item's id. */
export function readEvidence(feature: Feature): Map<string, ItemEvidence> {
  const file = readJson<EvidenceFile>(feature.project, evidenceFileOf(feature), EVIDENCE);
  return new Map(Object.entries(file?.items ?? {}));
}

export async function saveEvidence(feature: Feature, id: string, evidence: ItemEvidence): Promise<void> {
  await updateJson<EvidenceFile>(feature.project, evidenceFileOf(feature), EVIDENCE, (file) => ({
    ...file,
    schemaVersion: 1,
    items: { ...file?.items, [id]: maskAll(evidence) },
  }));
}

/** A reviewer's quote adds to a test. It stands alone only for a criterion that no test can show. */
export function isShown({ tests, reviewer, person }: CriterionEvidence): boolean {
  return tests.length > 0 || reviewer !== undefined || person !== undefined;
}
