import { z } from "zod";
import { TIERS } from "../../../core/review/advisory.ts";
import { parseReply, type ReplyFormat } from "../../../models/replies.ts";

const filled = z.string().regex(/\S/);
const tier = z.enum(TIERS);
const shapeWith = <Tier extends z.ZodType>(tier: Tier) =>
  z.object({
    omissions: z.array(z.object({ tier, issue: filled })),
    anchored: z.array(z.object({ tier, file: filled, quote: filled, issue: filled })),
  });

/** A remark is not lost for the way in which its tier is spelled. */
const lenient = shapeWith(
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

export type OverseerReply = z.infer<typeof lenient>;

const { $schema: _dialect, ...schema } = z.toJSONSchema(shapeWith(tier));

export const OVERSEE_REPLY: ReplyFormat<OverseerReply> = {
  schema,
  read: (reply) => parseReply(lenient, reply, "omissions"),
};
