import type { ChangedFile } from "../../../core/change.ts";
import { anchor } from "../../../core/review/anchor.ts";
import { type Batch, batchesOf } from "../../../core/review/batches.ts";
import { type Claim, cap, normalise } from "../../../core/review/claim.ts";
import { REVIEW_REPLY, type Review } from "../../../core/review/replies.ts";
import type { Task } from "../../../core/task.ts";
import type { Answer } from "../../../models/desk.ts";
import { taskIdOf } from "../../../models/task-id.ts";
import type { LaneContext } from "./lane.ts";

interface Assignment {
  pass: string;
  files: readonly ChangedFile[];
  promptFor(batch: Batch): string;
  /** A name under `models`. By default, the reviewer. */
  model?: string;
}

/** Has one model read some files. Its claims are anchored in those files, and not verified: none can block. */
export async function readAside(
  { pass, files, promptFor, model }: Assignment,
  { desk }: LaneContext,
): Promise<Answer<{ claims: Claim[]; unanchored: number }>> {
  const answers: Answer<Review>[] = [];
  for (const batch of batchesOf(files)) {
    const prompt = promptFor(batch);
    const id = taskIdOf(pass, prompt);
    const task: Task = { id, kind: "review", pass, cycle: 1, prompt, schema: REVIEW_REPLY.schema };
    const answer = await desk.ask(task, REVIEW_REPLY.read, { model });
    if (answer.kind === "failed") return answer;
    answers.push(answer);
  }
  const answered = answers.filter((answer) => answer.kind === "answered");
  if (!answered[0] || answered.length < answers.length) return { kind: "waiting" };

  const raws = answered.flatMap(({ value }) => value.findings);
  const claims = raws
    .map((raw) => anchor(normalise(raw, pass).claim, { files, headTexts: new Map(), earlier: [] }))
    .flatMap((ruling) => (ruling.kind === "kept" ? cap(ruling.claim) : []));
  return { ...answered[0], value: { claims, unanchored: raws.length - claims.length } };
}
