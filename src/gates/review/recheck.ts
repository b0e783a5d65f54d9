// Decides what has become of the claims that blocked earlier versions of the branch's work.
import { codeTreesOf } from "../../core/change.ts";
import { matcher } from "../../core/globs.ts";
import type { Claim } from "../../core/review/claim.ts";
import { claimIdentity, type TrackedClaim, trackedStatusOf } from "../../core/review/tracking.ts";
import type { Task } from "../../core/task.ts";
import { linesQuoted } from "../../models/anchor.ts";
import { RECHECK_REPLY, type RecheckReply } from "../../models/replies.ts";
import { taskIdOf } from "../../models/task-id.ts";
import { fingerprintEdits, locateEdits } from "./claim-location.ts";
import { gatherMaterial, gatherSurroundings } from "./material.ts";
import { recheckPrompt } from "./prompts.ts";
import { batchesOf } from "./rules/batches.ts";
import { reviewScopeOf } from "./scope.ts";
import { noteUnanswered, type ReviewSession } from "./session.ts";
import { statementOf } from "./verify.ts";
import { findNeighbours, fingerprintNearbyCode } from "./vicinity.ts";

export interface RecheckedClaim {
  status: "open" | "accepted" | "undecided" | "elsewhere" | "gone";
  tracked: TrackedClaim;
  /** Its identity in the state, which moving to another file changes. */
  was: string;
}

export async function recheckClaim(earlier: TrackedClaim, session: ReviewSession): Promise<RecheckedClaim> {
  return { was: claimIdentity(earlier.claim), ...(await decide(await relocate(earlier, session), session)) };
}

async function decide(tracked: TrackedClaim, session: ReviewSession): Promise<Omit<RecheckedClaim, "was">> {
  const { context } = session;
  const { file } = tracked.claim;
  const place = matcher(context.config.ignore)(file) ? "gone" : await locateEdits(tracked.work, context);
  if (place !== "here") return { status: place, tracked };

  const vicinity = await fingerprintNearbyCode(file, context);
  const standing = trackedStatusOf(tracked, vicinity);
  if (standing === "accepted") return { status: standing, tracked };
  const reopened = { ...tracked, fixed: undefined };
  if (standing === "open") return { status: standing, tracked: reopened };

  const { claim, standsIn } = tracked;
  const check = (await recheckByProbe(claim, session)) ?? (await recheckByModel(claim, session));
  if (!check) return { status: "undecided", tracked };
  if (!check.fixed) return { status: "open", tracked: { ...reopened, standsIn: [...standsIn, vicinity] } };
  return { status: "accepted", tracked: { ...tracked, fixed: { vicinity, evidence: check.evidence } } };
}

/** Follows the quote to its present line and, if its file is gone, to the file that it moved to. */
async function relocate(tracked: TrackedClaim, { change, context }: ReviewSession): Promise<TrackedClaim> {
  const { claim } = tracked;
  const text = await context.head.read(claim.file);
  if (text !== undefined) {
    const distance = (line: number): number => Math.abs(line - claim.line);
    const [line = claim.line] = linesQuoted(text, claim.quote).sort((a, b) => distance(a) - distance(b));
    return { ...tracked, claim: { ...claim, line } };
  }
  for (const { path, status, before, after } of reviewScopeOf(change.files).files) {
    const [line] = linesQuoted(after?.text ?? "", claim.quote);
    const isSuccessor = status === "renamed" ? before?.path === claim.file : status === "added" && line;
    if (!isSuccessor) continue;
    const work = await fingerprintEdits(path, change.files, context);
    return { ...tracked, work, claim: { ...claim, file: path, line: line ?? claim.line } };
  }
  return tracked;
}

async function recheckByProbe(
  { probe }: Claim,
  { context }: ReviewSession,
): Promise<RecheckReply | undefined> {
  if (!probe) return undefined;
  const { attemptProbe } = await import("../../testing/probes/attempt.ts");
  const attempt = await attemptProbe(probe, context);
  if (attempt.kind === "passed") return { fixed: true, evidence: "The probe that reproduced it now passes." };
  return attempt.kind === "failed" ? { fixed: false, evidence: attempt.output } : undefined;
}

async function recheckByModel(claim: Claim, session: ReviewSession): Promise<RecheckReply | undefined> {
  const { change, context, client: desk, code } = session;
  context.progress(`rechecking ${claim.file}:${claim.line}`);
  const near = [claim.file, ...(await findNeighbours(claim.file, context))];
  const batches = batchesOf(reviewScopeOf(change.files).files.filter(({ path }) => near.includes(path)));
  const batch = batches.find((listings) => listings.some(({ path }) => path === claim.file)) ?? batches[0];
  const material = await gatherMaterial(batch ?? [], session);
  const finding = statementOf(claim);
  const task: Task = {
    id: taskIdOf("recheck", codeTreesOf(change).base, code, claim.pass, finding),
    kind: "recheck",
    pass: claim.pass,
    cycle: claim.cycle ?? 1,
    prompt: recheckPrompt(material, await gatherSurroundings(claim, material, session), finding),
    schema: RECHECK_REPLY.schema,
    finding,
  };
  const answer = await desk.ask(task, RECHECK_REPLY.read);
  noteUnanswered(session, task.id, answer, "An open finding could not be rechecked. ");
  return answer.kind === "answered" ? answer.value : undefined;
}
