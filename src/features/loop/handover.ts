// What a builder hands in with its work, and what one item hands on to the next.
import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { tryParseJson } from "../../core/json.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { squeeze } from "../../core/text.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import type { TestClaims } from "../evidence/criteria.ts";
import { findProblem, readText, repoPath } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";

/** Claims only: each is checked, or can do the builder no good. */
export interface Handover {
  files?: string[];
  tests?: TestClaims;
  lessons?: string;
  /** Why the item cannot be done. */
  blocked?: string;
  /** What is wrong with the file, as a sentence. */
  problem?: string;
}

const HANDOVER = z.object({
  files: z.optional(z.array(z.string())),
  tests: z.optional(z.record(z.string(), z.array(z.string()))),
  lessons: z.optional(z.string()),
  blocked: z.optional(z.string()),
});

const { $schema: _dialect, ...schema } = z.toJSONSchema(HANDOVER);
export const HANDOVER_SCHEMA = { ...schema, required: ["files"] };

export function handoverFileOf({ dir }: Feature): string {
  return path.join(dir, ".verification", "handover.json");
}

export function progressFileOf({ dir }: Feature): string {
  return path.join(dir, ".verification", "progress.md");
}

export function readHandover(feature: Feature): Handover | undefined {
  const file = handoverFileOf(feature);
  const text = readText(feature.project, file);
  if (text === undefined) return undefined;
  const content = tryParseJson(text);
  const fault = content === undefined ? "not valid JSON" : findProblem(content, HANDOVER);
  return fault ? { problem: `${repoPath(feature.project, file)}: ${fault}.` } : HANDOVER.parse(content);
}

export function discardHandover(feature: Feature): void {
  fs.rmSync(handoverFileOf(feature), { force: true });
}

/** Adds what became of an item, and its builder's lessons, to the file that later builders are shown. */
export async function noteProgress(
  feature: Feature,
  { id, title }: Pick<BacklogItem, "id" | "title">,
  ...remarks: (string | undefined)[]
): Promise<void> {
  const said = squeeze(remarks.join(" "));
  if (said === "") return;
  const file = progressFileOf(feature);
  const entry = maskSecrets(`- ${id} ${squeeze(title)}: ${said}\n`);
  await writeAtomically(file, (readText(feature.project, file) ?? "") + entry);
}
