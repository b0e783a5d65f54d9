// A reviewer's reply: the findings that every lane asks for, and what only the review itself has a use for.
import * as z from "zod";
import type { QuotedPlace, RawClaim } from "../../core/review/claim.ts";
import { REVIEW_REPLY, type ReplyFormat, type ReviewReply } from "../../models/replies.ts";
import { findAnswer } from "../../models/reply-json.ts";

export interface ReportedClaim extends RawClaim {
  replacement?: string;
  also?: QuotedPlace[];
}

export interface Reading extends ReviewReply {
  findings: ReportedClaim[];
  summary?: string;
  learned?: string[];
}

const text = { type: "string" };
const place = {
  type: "object",
  properties: { file: text, line: { type: "integer" }, quote: text },
  required: ["file", "line", "quote"],
  additionalProperties: false,
};

/** A malformed extra is passed over, and does not spoil the findings. */
const extra = <Shape extends z.ZodType>(shape: Shape) => shape.optional().catch(undefined);
const extras = z.object({
  summary: extra(z.string()),
  learned: extra(z.array(z.string())),
  findings: z.array(
    z.object({
      replacement: extra(z.string()),
      also: extra(z.array(z.object({ file: z.string(), line: z.number().catch(1), quote: z.string() }))),
    }),
  ),
});

export const READING_REPLY: ReplyFormat<Reading> = {
  schema: readingSchema(),
  read(reply) {
    const [basic, answer] = [REVIEW_REPLY.read(reply), findAnswer(reply, "findings")];
    if (basic.kind === "unusable" || answer.kind === "unusable") return basic;
    const more = extras.parse(answer.value);
    const findings = basic.value.findings.map((raw, index) => ({ ...raw, ...more.findings[index] }));
    return { kind: "usable", value: { ...basic.value, ...more, findings } };
  },
};

/** The summary comes first, so that a model held to this order takes in the change before it judges. */
function readingSchema(): ReplyFormat<Reading>["schema"] {
  const properties = REVIEW_REPLY.schema.properties as { findings: { items: { properties: object } } };
  const { items } = properties.findings;
  const claim = {
    ...items,
    properties: { ...items.properties, replacement: text, also: { type: "array", items: place } },
  };
  return {
    ...REVIEW_REPLY.schema,
    properties: {
      summary: text,
      ...properties,
      findings: { type: "array", items: claim },
      learned: { type: "array", items: text },
    },
  };
}
