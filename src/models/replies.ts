import { z } from "zod";
import { type OverseerReply, TIERS } from "../core/review/advisory.ts";
import { DIMENSIONS, type RawClaim } from "../core/review/claim.ts";
import { SEVERITIES } from "../core/severity.ts";
import { findAnswer, type ParsedReply, unusable } from "./reply-json.ts";

/** One kind of reply. `schema` asks for exact terms; `read` accepts any that policy can make sense of. */
export interface ReplyFormat<T> {
  schema: Record<string, unknown>;
  read(reply: string): ParsedReply<T>;
}

const VERDICTS = ["confirmed", "downgraded", "dismissed"] as const;
export const DISMISSALS = ["hallucination", "unreachable", "intentional", "fixed-later"] as const;

/** A verifier's answer about one claim. */
export interface VerifierReply {
  verdict: (typeof VERDICTS)[number];
  evidence: string;
  severity?: string | undefined;
  reason?: string | undefined;
  /** For `intentional`: where the intent is written down, and in what words. */
  file?: string | undefined;
  quote?: string | undefined;
  /** Read apart from the rest, so that a malformed probe does not spoil the verdict. */
  probe?: unknown;
}

const text = { type: "string" };
const choice = (names: readonly string[]): object => ({ type: "string", enum: names });
const record = (properties: object, required: string[]): Record<string, unknown> => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

const filled = z.string().regex(/\S/);
const optional = z.string().optional().catch(undefined);
const lineNumber = z.preprocess(
  (value) => (typeof value === "string" ? Number.parseInt(value, 10) : value),
  z.number().int().nonnegative(),
);

const reviewReply = z.object({
  findings: z.array(
    z.object({
      file: filled,
      line: lineNumber,
      quote: filled,
      severity: filled,
      issue: filled,
      reachability: optional,
      dimension: optional,
      rule: optional,
      confidence: z.number().optional().catch(undefined),
      suggestion: optional,
      lens: optional,
    }),
  ),
  filesRead: z.array(z.string()).optional().catch(undefined),
  error: z.unknown().optional(),
  refusal: z.unknown().optional(),
});

const verifyReply = z.object({
  verdict: z.string().trim().toLowerCase().pipe(z.enum(VERDICTS)),
  evidence: filled,
  severity: optional,
  reason: optional,
  file: optional,
  quote: optional,
  probe: z.unknown().optional(),
});

const recheckReply = z.object({ fixed: z.boolean(), evidence: filled });

export type RecheckReply = z.infer<typeof recheckReply>;

export interface ReviewReply {
  findings: RawClaim[];
  filesRead?: string[];
}

const claimSchema = record(
  {
    file: text,
    line: { type: "integer" },
    quote: text,
    issue: text,
    severity: choice(SEVERITIES),
    reachability: choice(["live", "latent"]),
    dimension: choice(DIMENSIONS),
    rule: text,
    confidence: { type: "number" },
    suggestion: text,
    lens: text,
  },
  ["file", "line", "quote", "severity", "issue"],
);

export const REVIEW_REPLY: ReplyFormat<ReviewReply> = {
  schema: record(
    { findings: { type: "array", items: claimSchema }, filesRead: { type: "array", items: text } },
    ["findings"],
  ),
  read(reply) {
    const reading = parseReply(reviewReply, reply, "findings");
    if (reading.kind === "unusable") return reading;
    const { error, refusal, ...review } = reading.value;
    return error || refusal ? unusable("said that no review was done") : { kind: "usable", value: review };
  },
};

export const VERIFY_REPLY: ReplyFormat<VerifierReply> = {
  // Evidence comes first, so that a model held to this order reasons before it decides.
  schema: record(
    {
      evidence: text,
      verdict: choice(VERDICTS),
      severity: choice(SEVERITIES),
      reason: choice(DISMISSALS),
      file: text,
      quote: text,
    },
    ["evidence", "verdict"],
  ),
  read: (reply) => parseReply(verifyReply, reply, "verdict"),
};

export const RECHECK_REPLY: ReplyFormat<RecheckReply> = {
  schema: record({ evidence: text, fixed: { type: "boolean" } }, ["evidence", "fixed"]),
  read: (reply) => parseReply(recheckReply, reply, "fixed"),
};

const tier = z.enum(TIERS);
const overseerReplyWith = <Tier extends z.ZodType>(tier: Tier) =>
  z.object({
    omissions: z.array(z.object({ tier, issue: filled })),
    anchored: z.array(z.object({ tier, file: filled, quote: filled, issue: filled })),
  });

/** Any spelling of a tier is accepted, so that no remark is lost to one. */
const overseerReply = overseerReplyWith(
  z
    .string()
    .transform((name) =>
      name
        .trim()
        .toUpperCase()
        .replace(/[\s_]+/g, "-"),
    )
    .pipe(tier)
    .catch("SHOULD-CONSIDER"),
);

const { $schema: _dialect, ...overseerSchema } = z.toJSONSchema(overseerReplyWith(tier));

export const OVERSEE_REPLY: ReplyFormat<OverseerReply> = {
  schema: overseerSchema,
  read: (reply) => parseReply(overseerReply, reply, "omissions"),
};

/** The reply's one JSON object with `key`, if it has the shape. */
export function parseReply<T>(shape: z.ZodType<T>, reply: string, key: string): ParsedReply<T> {
  const answer = findAnswer(reply, key);
  if (answer.kind === "unusable") return answer;
  const parsed = shape.safeParse(answer.value);
  if (parsed.success) return { kind: "usable", value: parsed.data };
  return unusable(`had no valid ${parsed.error.issues[0]?.path.join(".")}`);
}
