import * as z from "zod";
import { messageOf, UsageError } from "../../core/errors.ts";
import { decodeText } from "../../platform/encoding.ts";
import { OUTCOMES, REJECTION_REASONS, reasonNamed } from "./entry.ts";

/** Only what the ledger acts on is checked. The rest is kept as it came. */
const FINDING = z.looseObject({
  id: z.string().min(1),
  file: z.string(),
  description: z.string(),
  severity: z.string(),
  outcome: z.enum(OUTCOMES),
  line: z.number().nullish(),
  timestamp: z.string().nullish(),
  dimension: z.string().nullish(),
  reject_reason: z
    .string()
    .refine((given) => given === "" || reasonNamed(given), `expected one of ${REJECTION_REASONS.join(", ")}`)
    .nullish(),
  confidence: z.number().nullish(),
  shadow: z.boolean().nullish(),
});

const FILE = z.looseObject({
  version: z.literal(1),
  findings: z.array(FINDING),
  runs: z.array(z.unknown()).optional(),
});

export type ForgeFinding = z.infer<typeof FINDING>;

/** code-forge's `.forge/findings.json`. */
export type ForgeFindingsFile = z.infer<typeof FILE>;

export function parseForgeFile(bytes: Buffer, name: string): ForgeFindingsFile {
  const refusal = (problem: string): UsageError =>
    new UsageError(
      `${name} ${problem}.`,
      "Give code-forge's findings.json, of version 1. Nothing was imported.",
    );
  let document: unknown;
  try {
    document = JSON.parse(decodeText(bytes) ?? "");
  } catch (error) {
    throw refusal(`is not JSON: ${messageOf(error)}`);
  }
  const [issue] = FILE.safeParse(document).error?.issues ?? [];
  // The document, not zod's copy of it, which has its keys in another order.
  const file = document as ForgeFindingsFile;
  if (issue?.path[0] === "version" && file.version > 1) throw refusal(`is of version ${file.version}`);
  if (issue) throw refusal(`is wrong at ${z.core.toDotPath(issue.path) || "its top"}: ${issue.message}`);

  const seen = new Set<string>();
  for (const { id } of file.findings) {
    if (seen.has(id)) throw refusal(`has two findings with the id ${id}`);
    seen.add(id);
  }
  return file;
}
