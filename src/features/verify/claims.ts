import { z } from "zod";
import { candidatePaths, linesQuoted } from "../../models/anchor.ts";
import { findAnswer, type ParsedReply, unusable } from "../../models/reply-json.ts";
import { FINDING_KINDS, type StageClaim, type StageFinding } from "./finding.ts";

const filled = z.string().regex(/\S/);
const claim = z.object({
  file: filled,
  quote: filled,
  issue: filled,
  kind: z.string().trim().toLowerCase().pipe(z.enum(FINDING_KINDS)),
  fix: z.string().catch(""),
});
const reply = z.looseObject({ findings: z.array(claim) });

const text = { type: "string" };
const properties = {
  file: text,
  quote: text,
  issue: text,
  kind: { ...text, enum: FINDING_KINDS },
  fix: text,
};
const items = { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
export const CLAIMS_SCHEMA = {
  type: "object",
  properties: { findings: { type: "array", items } },
  required: ["findings"],
  additionalProperties: false,
};

export function readClaims(source: string): ParsedReply<StageClaim[]> {
  const answer = findAnswer(source, "findings");
  if (answer.kind === "unusable") return answer;
  const { data, error } = reply.safeParse(answer.value);
  if (!data) return unusable(`had no valid ${error.issues[0]?.path.join(".")}`);
  if (data.error || data.refusal) return unusable("said that no review was done");
  return { kind: "usable", value: data.findings };
}

/** Puts a claim on the line that it quotes. Undefined if those words are not in the file. */
export async function anchorClaim(
  { kind, file: named, quote, issue, fix }: StageClaim,
  shown: ReadonlyMap<string, string>,
  read: (file: string) => Promise<string | undefined>,
): Promise<StageFinding | undefined> {
  const meant = candidatePaths(named);
  const endingSo = [...shown.keys()].filter((file) => meant.some((name) => file.endsWith(`/${name}`)));
  for (const file of [...meant, ...endingSo]) {
    const source = shown.get(file) ?? (await read(file)) ?? "";
    // Models quote prose as it reads: without its emphasis, its escapes or its curly quotes.
    const [line] = [...linesQuoted(source, quote), ...linesQuoted(unmarked(source), unmarked(quote))];
    if (line !== undefined) return { kind, source: "model", file, line, quote, issue, fix };
  }
  return undefined;
}

function unmarked(prose: string): string {
  return prose.replace(/[*_`\\"'‘’“”]/g, "");
}
