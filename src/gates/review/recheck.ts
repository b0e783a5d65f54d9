// Decides what has become of the claims that blocked earlier versions of the branch's work.
import { codeOf } from "../../core/change.ts";
import { matcher } from "../../core/globs.ts";
import { linesQuoted } from "../../core/review/anchor.ts";
import { batchesOf } from "../../core/review/batches.ts";
import type { Claim } from "../../core/review/claim.ts";
import { RECHECK_REPLY, type Recheck } from "../../core/review/replies.ts";
import { identityOf, standingOf, type Tracked } from "../../core/review/tracking.ts";
import type { Task } from "../../core/task.ts";
import { taskIdOf } from "../../models/task-id.ts";
import { whereIs, workBehind } from "./branch-work.ts";
import { materialFor, surroundingsOf } from "./material.ts";
import { recheckPrompt } from "./prompts.ts";
import { scopeOf } from "./scope.ts";
import { noteUnanswered, type Session } from "./session.ts";
import { statementOf } from "./verify.ts";
import { neighboursOf, vicinityOf } from "./vicinity.ts";

export interface FollowUp {
  standing: "open" | "accepted" | "undecided" | "elsewhere" | "gone";
  tracked: Tracked;
  /** Its identity in the state, which moving to another file changes. */
  was: string;
}

export async function followUp(earlier: Tracked, session: Session): Promise<FollowUp> {
  return { was: identityOf(earlier.claim), ...(await decide(await relocated(earlier, session), session)) };
}

async function decide(tracked: Tracked, session: Session): Promise<Omit<FollowUp, "was">> {
  const { context } = session;
  const { file } = tracked.claim;
  const place = matcher(context.config.ignore)(file) ? "gone" : await whereIs(tracked.work, context);
  if (place !== "here") return { standing: place, tracked };

  const vicinity = await vicinityOf(file, context);
  const standing = standingOf(tracked, vicinity);
  if (standing === "accepted") return { standing, tracked };
  const reopened = { ...tracked, fixed: undefined };
  if (standing === "open") return { standing, tracked: reopened };

  const { claim, standsIn } = tracked;
  const check = (await byProbe(claim, session)) ?? (await byModel(claim, session));
  if (!check) return { standing: "undecided", tracked };
  if (!check.fixed) return { standing: "open", tracked: { ...reopened, standsIn: [...standsIn, vicinity] } };
  return { standing: "accepted", tracked: { ...tracked, fixed: { vicinity, evidence: check.evidence } } };
}

/** Follows the quote to its present line and, if its file is gone, to the file that it moved to. */
async function relocated(tracked: Tracked, { change, context }: Session): Promise<Tracked> {
  const { claim } = tracked;
  const text = await context.head.read(claim.file);
  if (text !== undefined) {
    const distance = (line: number): number => Math.abs(line - claim.line);
    const [line = claim.line] = linesQuoted(text, claim.quote).sort((a, b) => distance(a) - distance(b));
    return { ...tracked, claim: { ...claim, line } };
  }
  for (const { path, status, before, after } of scopeOf(change.files).files) {
    const [line] = linesQuoted(after?.text ?? "", claim.quote);
    const isSuccessor = status === "renamed" ? before?.path === claim.file : status === "added" && line;
    if (!isSuccessor) continue;
    const work = await workBehind(path, change.files, context);
    return { ...tracked, work, claim: { ...claim, file: path, line: line ?? claim.line } };
  }
  return tracked;
}

async function byProbe({ probe }: Claim, { context }: Session): Promise<Recheck | undefined> {
  if (!probe) return undefined;
  const { attemptProbe } = await import("../../tools/probes/attempt.ts");
  const attempt = await attemptProbe(probe, context);
  if (attempt.kind === "passed") return { fixed: true, evidence: "The probe that reproduced it now passes." };
  return attempt.kind === "failed" ? { fixed: false, evidence: attempt.output } : undefined;
}

async function byModel(claim: Claim, session: Session): Promise<Recheck | undefined> {
  const { change, context, desk, code } = session;
  context.progress(`rechecking ${claim.file}:${claim.line}`);
  const near = [claim.file, ...(await neighboursOf(claim.file, context))];
  const batches = batchesOf(scopeOf(change.files).files.filter(({ path }) => near.includes(path)));
  const batch = batches.find((listings) => listings.some(({ path }) => path === claim.file)) ?? batches[0];
  const material = await materialFor(batch ?? [], session);
  const finding = statementOf(claim);
  const task: Task = {
    id: taskIdOf("recheck", codeOf(change).base, code, claim.pass, finding),
    kind: "recheck",
    pass: claim.pass,
    cycle: claim.cycle ?? 1,
    prompt: recheckPrompt(material, await surroundingsOf(claim, material, session), finding),
    schema: RECHECK_REPLY.schema,
    finding,
  };
  const answer = await desk.ask(task, RECHECK_REPLY.read);
  noteUnanswered(session, task.id, answer, "An open finding could not be rechecked. ");
  return answer.kind === "answered" ? answer.value : undefined;
}
