import type { Change, ChangedFile } from "../../../core/change.ts";
import type { AdvisoryItem, LaneRecord } from "../../../core/review/advisory.ts";
import { type Claim, capLatentSeverity, normaliseClaim } from "../../../core/review/claim.ts";
import type { Task } from "../../../core/task.ts";
import { anchor } from "../../../models/anchor.ts";
import type { ModelClient } from "../../../models/client.ts";
import type { ModelAnswer } from "../../../models/model.ts";
import { REVIEW_REPLY, type ReplyFormat, type ReviewReply } from "../../../models/replies.ts";
import { taskIdOf } from "../../../models/task-prompt.ts";
import type { GateContext } from "../../gate.ts";
import { batchesOf, type ReviewBatch } from "../rules/batches.ts";

/** What every lane works with. The change is already masked. */
export interface LaneContext {
  change: Change;
  context: GateContext;
  client: ModelClient;
}

export interface LaneResult<Kept = LaneRecord> {
  record: Kept;
  advice?: AdvisoryItem[];
  warnings?: string[];
}

export const AWAITS_AGENT = 'Its task awaits your agent: see "proofmark task next".';

export const absent = (reason: string): LaneRecord => ({ status: "absent", reason });
export const idle = (reason: string): LaneRecord => ({ ...absent(reason), idle: true });
export const failed = (reason: string): LaneRecord => ({ status: "failed", reason });

interface AdvisoryReviewRequest {
  pass: string;
  files: readonly ChangedFile[];
  promptFor(batch: ReviewBatch): string;
  /** The form that the prompt asks for, if that is more than findings. */
  reply?: ReplyFormat<ReviewReply>;
  /** A name under `models`. By default, the reviewer. */
  model?: string;
}

/** Has one model read some files. Its claims are anchored in those files, and not verified: none can block. */
export async function askForAdvisoryReview(
  { pass, files, promptFor, model, reply = REVIEW_REPLY }: AdvisoryReviewRequest,
  { client }: LaneContext,
): Promise<ModelAnswer<{ claims: Claim[]; unanchored: number }>> {
  const answers: ModelAnswer<ReviewReply>[] = [];
  for (const batch of batchesOf(files)) {
    const prompt = promptFor(batch);
    const id = taskIdOf(pass, prompt);
    const task: Task = { id, kind: "review", pass, cycle: 1, prompt, schema: reply.schema };
    const answer = await client.ask(task, reply.read, { model });
    if (answer.kind === "failed") return answer;
    answers.push(answer);
  }
  const answered = answers.filter((answer) => answer.kind === "answered");
  if (!answered[0] || answered.length < answers.length) return { kind: "waiting" };

  const raws = answered.flatMap(({ value }) => value.findings);
  const claims = raws
    .map((raw) => anchor(normaliseClaim(raw, pass).claim, { files, headTexts: new Map(), earlier: [] }))
    .flatMap((anchoring) => (anchoring.kind === "kept" ? capLatentSeverity(anchoring.claim) : []));
  return { ...answered[0], value: { claims, unanchored: raws.length - claims.length } };
}
