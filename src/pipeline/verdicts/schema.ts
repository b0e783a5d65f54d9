// Every field of a verdict that a report or a merge reads. Others are let through.
import * as z from "zod";
import { GATE_MODES, GATE_NAMES, PROFILES } from "../../core/gates.ts";
import { TIERS } from "../../core/review/advisory.ts";
import { SEVERITIES } from "../../core/severity.ts";
import { isShard, TIMED_GATES } from "../../core/shard.ts";

const text = z.string();
const texts = z.array(text);
const amount = z.number().nonnegative();
const line = z.int().nonnegative();
const severity = z.enum(SEVERITIES);
const treeId = text.regex(/^[\da-f]{40,64}$/, "expected a git tree id");
const tokens = z.object({ input: amount, output: amount });
const witness = z.object({
  call: text,
  before: text,
  after: text,
  source: z.enum(["test", "recorded", "invented"]),
});

/** An object with the `required` fields, and perhaps the `optional` ones. */
function fields(required: z.ZodRawShape, optional: z.ZodRawShape): z.ZodType {
  return z.object({ ...required, ...z.object(optional).partial().shape });
}

const remarks = {
  summary: text,
  gaps: texts,
  faults: texts,
  leftOut: z.array(z.object({ file: text, reason: text })),
  tools: z.array(fields({ name: text }, { version: text })),
  mutants: z.object({ total: amount, killed: amount, survived: amount, uncovered: amount }),
};

const comparisons = {
  calls: amount,
  notCompared: z.array(z.object({ file: text, name: text, reason: text })),
};

const row = fields(
  {
    gate: z.enum(GATE_NAMES),
    result: z.enum(["PASS", "WARN", "FAIL", "PARTIAL", "SKIP", "ERROR", "WAITING", "HALTED"]),
    cached: z.boolean(),
    ms: amount,
  },
  { reason: text, ...comparisons, ...remarks },
);

const finding = fields(
  {
    ...{ id: text, gate: text, rule: text, file: text, line, severity, issue: text, suggestion: text },
    ...{ confidence: amount, blocking: z.boolean() },
  },
  {
    ...{ detail: text, waiver: text, original: text, replacement: text, column: line, witness },
    ...{ passes: texts, dimension: text, cappedFrom: severity, model: text, lens: text },
    fix: z.object({ line, endLine: line, replacement: text }),
    excerpt: z.object({ start: line, lines: texts }),
    reachability: z.enum(["live", "latent"]),
    evidence: z.object({ status: z.enum(["PROOF_BY_TRACE", "REPRODUCED", "REFUTED", "UNPROBED"]), text }),
    claims: z.array(fields({ pass: text, line, severity, issue: text }, { model: text, lens: text })),
    probe: fields({ files: z.record(text, text), command: texts }, { failure: text.nullable() }),
  },
);

const waiver = fields(
  { id: text, reason: text, why: text, added: z.boolean(), counts: z.boolean(), applied: z.boolean() },
  { gate: text, rule: text, file: text, severity, issue: text, date: text },
);

const observation = fields(
  {
    rule: text,
    file: text,
    line,
    severity,
    issue: text,
    suggestion: text,
    blocks: z.enum(["always", "strict", "never"]),
  },
  { subject: text, original: text, replacement: text, column: line, witness },
);

/** A verdict's `shard`, of version 2. */
export const SHARD_RECORD = z
  .object({
    ...{ index: line, count: line, proofmark: text, job: text, terms: z.record(text, text) },
    elsewhere: z.array(z.enum(GATE_NAMES)),
    mutation: z
      .object({
        mode: z.enum(GATE_MODES),
        result: fields(
          { findings: z.array(observation) },
          { ...remarks, skipped: text, waiting: text, invalidMutants: amount },
        ),
      })
      .optional(),
    shares: z.partialRecord(
      z.enum(TIMED_GATES),
      fields(
        {},
        {
          ...{ ...remarks, ...comparisons, skipped: text, waiting: text, caveat: text },
          work: z.object({ units: texts, done: z.record(text, amount) }),
        },
      ),
    ),
    grounds: fields(
      {
        gatesOff: z.array(z.enum(GATE_NAMES)),
        // A receipt would have "verify" read the file at any location that was let through.
        environment: z.array(
          z.strictObject({ kind: z.enum(["program", "dependencies"]), name: text, digest: text }),
        ),
      },
      { unproven: text, shortfall: text },
    ),
    waivers: z.array(waiver),
  })
  .refine(isShard, "its number is out of range");

const claims = z.array(z.object({ file: text, line: z.number(), issue: text, reason: text }));
const advice = fields(
  { id: text, lane: text, tier: z.enum(TIERS), issue: text },
  { file: text, line, quote: text },
);
const lane = fields(
  { status: z.enum(["ran", "waived", "absent", "failed"]) },
  { reason: text, model: text, unanchored: amount, bundle: text },
);

const review = fields(
  {
    ...{ profile: z.enum(PROFILES), cleanCycles: amount, round: amount, calls: amount, tokens },
    ...{ models: texts, advisory: z.array(advice), dropped: claims, warnings: texts },
  },
  {
    passes: z.array(
      z.object({ pass: text, cycle: amount, model: text, lenses: texts, claims: amount, tokens }),
    ),
    accepted: claims,
    summary: text,
    learned: texts,
    lanes: z.record(text, lane),
  },
);

export const VERDICT = z
  .object({
    version: z.literal(1),
    passed: z.boolean(),
    status: z.enum(["pass", "fail", "error", "waiting", "halted"]),
    profile: z.enum(PROFILES),
    route: z.enum(["docs", "chore", "code", "hotfix"]),
    change: z.object({
      base: treeId,
      tree: treeId,
      baseLabel: text,
      headLabel: text,
      files: amount,
      lines: amount,
      paths: texts.optional(),
    }),
    gates: z.array(row),
    findings: z.array(finding),
    waived: z.array(finding).optional(),
    waivers: z.array(waiver).optional(),
    review: review.optional(),
    receipt: fields({ earned: z.boolean() }, { reason: text }).optional(),
    notes: texts,
    ms: amount,
  })
  .refine(({ passed, status }) => passed === (status === "pass"), '"passed" and "status" disagree');
