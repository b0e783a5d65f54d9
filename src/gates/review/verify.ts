import { z } from "zod";
import { codeTreesOf } from "../../core/change.ts";
import type { Claim } from "../../core/review/claim.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import type { Task } from "../../core/task.ts";
import { linesOf } from "../../core/text.ts";
import { type ClaimDecision, candidatePaths } from "../../models/anchor.ts";
import { VERIFY_REPLY } from "../../models/replies.ts";
import { taskIdOf } from "../../models/task-prompt.ts";
import { type Probe, probeSchema } from "../../testing/probes/probe.ts";
import type { ProbeResult } from "../../testing/probes/run.ts";
import { gatherClaimMaterial } from "./material.ts";
import { verifyPrompt } from "./prompts.ts";
import { applyVerifierReply } from "./rules/verification.ts";
import { noteUnanswered, type ReviewSession } from "./session.ts";

const { $schema: _dialect, ...PROBE } = z.toJSONSchema(probeSchema);
const SCHEMA = {
  ...VERIFY_REPLY.schema,
  properties: { ...(VERIFY_REPLY.schema.properties as object), probe: PROBE },
};

const ROOM_FOR_CODE = 4000;

/** Has a task of its own try to refute a claim. One that gets no answer is kept, without evidence. */
export async function verifyClaim(claim: Claim, session: ReviewSession): Promise<ClaimDecision> {
  const { change, context, client } = session;
  context.progress(`verifying a claim about ${claim.file}:${claim.line}`);
  const task = await taskFor(claim, session);
  const answer = await client.ask(task, VERIFY_REPLY.read);
  noteUnanswered(session, task.id, answer, "A claim that would block could not be verified. ");
  if (answer.kind !== "answered") return { kind: "kept", claim };

  const cited = await context.base.readAll(answer.value.file ? candidatePaths(answer.value.file) : []);
  const decision = applyVerifierReply(claim, answer.value, [
    change.intent,
    ...[...cited.values()].map(maskSecrets),
  ]);
  const probe = probeSchema.safeParse(answer.value.probe).data;
  // A probe shows behaviour and not intent, so it has no say over a dismissal.
  if (!probe || decision.kind === "dropped" || answer.value.verdict === "dismissed") return decision;
  return applyProbe(decision.claim, probe, session);
}

/** The reviewer's confidence and remedy are withheld: they argue for the claim without being evidence. */
export function statementOf(claim: Claim): Record<string, unknown> {
  const { file, line, quote, severity, issue, dimension, rule, reachability, also = [] } = claim;
  return {
    file,
    line,
    quote,
    severity,
    issue,
    dimension,
    rule,
    reachability,
    ...(also.length > 0 && { also }),
  };
}

async function taskFor(claim: Claim, session: ReviewSession): Promise<Task> {
  const finding = statementOf(claim);
  const prompt = verifyPrompt(await gatherClaimMaterial(claim, ROOM_FOR_CODE, session), finding);
  const id = taskIdOf(claim.reading, session.code, finding);
  return { id, kind: "verify", pass: claim.pass, cycle: claim.cycle ?? 1, prompt, schema: SCHEMA, finding };
}

async function applyProbe(claim: Claim, probe: Probe, session: ReviewSession): Promise<ClaimDecision> {
  const { kind, text } = await runProbeCached(probe, claim, session);
  if (kind === "refuted") return { kind: "dropped", reason: `Refuted. ${text}` };
  if (kind !== "reproduced") {
    session.warnings.add(`${claim.file}:${claim.line}: ${text}`);
    return { kind: "kept", claim };
  }
  const trace = `${claim.evidence?.text ?? ""}\n${text}`.trim();
  return { kind: "kept", claim: { ...claim, probe, evidence: { status: "REPRODUCED", text: trace } } };
}

async function runProbeCached(
  probe: Probe,
  { file, line, quote }: Claim,
  session: ReviewSession,
): Promise<ProbeResult> {
  const { context, change, code } = session;
  const quoted = { file, line, endLine: line + linesOf(quote.trim()).length - 1 };
  const key = ["review-probe", codeTreesOf(change).base, code, probe, quoted];
  const remembered = await context.cache.get<ProbeResult>(key);
  if (remembered) return remembered;
  context.progress(`running a probe of ${file}:${line}`);
  const { runProbe } = await import("../../testing/probes/run.ts");
  const result = await runProbe(probe, quoted, context);
  if (result.kind !== "unavailable") await context.cache.set(key, result);
  return result;
}
