import { modelNamed, reviewerName } from "../../config/models.ts";
import { codeTreesOf } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import type { Claim } from "../../core/review/claim.ts";
import type { PassRecord } from "../../core/review/summary.ts";
import type { Task } from "../../core/task.ts";
import { listSome } from "../../core/text.ts";
import { candidatePaths } from "../../models/anchor.ts";
import type { ModelAnswer } from "../../models/model.ts";
import { taskIdOf } from "../../models/task-prompt.ts";
import { anchorClaims } from "./claims.ts";
import { differencesIn } from "./evidence.ts";
import { isTriggered, type PlannedPass } from "./lenses.ts";
import { gatherMaterial } from "./material.ts";
import { reviewPrompt } from "./prompts.ts";
import { READING_REPLY, type Reading } from "./reply.ts";
import { orderForCycle, type ReviewBatch, splitBatch } from "./rules/batches.ts";
import { mapConcurrently, noteUnanswered, type PassAccount, type ReviewSession } from "./session.ts";

/** One reviewer's reading of the whole change. */
interface ReviewPass extends PlannedPass {
  cycle: number;
}

interface BatchAnswer {
  batch: ReviewBatch;
  taskId: string;
  answer: ModelAnswer<Reading>;
}

export interface PassResult {
  /** Not yet verified. */
  claims: Claim[];
  /** An unfinished pass has neither. */
  record?: PassRecord;
  account?: PassAccount;
}

export async function runPass(
  pass: ReviewPass,
  batches: readonly ReviewBatch[],
  session: ReviewSession,
): Promise<PassResult> {
  const replies = (await mapConcurrently(batches, (batch) => reviewBatch(batch, pass, session))).flat();
  const claims: Claim[] = [];
  const readings: Reading[] = [];
  const tokens = { input: 0, output: 0 };
  let model = "";
  for (const { batch, taskId, answer } of replies) {
    noteUnanswered(session, taskId, answer);
    if (answer.kind !== "answered") continue;
    const { findings } = answer.value;
    model = answer.model;
    tokens.input += answer.tokens?.input ?? 0;
    tokens.output += answer.tokens?.output ?? 0;
    readings.push(answer.value);
    noteUnread(batch, answer.value, pass, session);
    const origin = { cycle: pass.cycle, model, reading: digest(taskId, findings).slice(0, 12) };
    for (const claim of await anchorClaims(findings, pass, session)) claims.push({ ...claim, ...origin });
  }
  const lost = replies
    .filter(({ answer }) => answer.kind === "failed")
    .flatMap(({ batch }) => pathsOf(batch));
  if (lost.length > 0 && replies.length > 1)
    session.faults.add(`Not reviewed: ${listSome([...new Set(lost)], 10)}.`);
  if (readings.length < replies.length) return { claims };
  const lenses = pass.lenses.map(({ name }) => name);
  return {
    claims,
    record: { pass: pass.name, cycle: pass.cycle, model, lenses, claims: claims.length, tokens },
    account: {
      summary: [...new Set(readings.map(({ summary = "" }) => summary))].join(" "),
      learned: readings.flatMap(({ learned = [] }) => learned),
    },
  };
}

/** A batch that is too long for the model is halved. That is remembered, so that no later run pays to learn it. */
async function reviewBatch(
  batch: ReviewBatch,
  pass: ReviewPass,
  session: ReviewSession,
): Promise<BatchAnswer[]> {
  const { context, client } = session;
  const { config } = context;
  const model = config.review.passes[pass.name] ?? reviewerName(config);
  const task = await taskFor(pass, batch, session);
  const tooLong = ["review-too-long", modelNamed(config, model), task.id];
  const parts = splitBatch(batch);
  if (parts.length === 0 || !(await context.cache.get(tooLong))) {
    context.progress(`${pass.name} pass, cycle ${pass.cycle}: ${listSome(pathsOf(batch), 2)}`);
    const answer = await client.ask(task, READING_REPLY.read, { model });
    const splits = answer.kind === "failed" && answer.why === "context-length" && parts.length > 0;
    if (!splits) return [{ batch, taskId: task.id, answer }];
    await context.cache.set(tooLong, true);
  }
  if (batch.length === 1) {
    session.warnings.add(
      `${pathsOf(batch)} is too long for the model, and was read in parts, with less context.`,
    );
  }
  const replies: BatchAnswer[] = [];
  for (const part of parts) replies.push(...(await reviewBatch(part, pass, session)));
  return replies;
}

async function taskFor(
  { name, cycle, lenses, isGeneral }: ReviewPass,
  batch: ReviewBatch,
  session: ReviewSession,
): Promise<Task> {
  const { change, context, code } = session;
  const triggered = lenses.filter((lens) => isTriggered(lens, batch));
  // The id leaves out what other gates found and which documents changed: neither may cause the model to be asked again.
  // Under strict it takes in the other batches, because an edit anywhere calls for fresh samples.
  const scope = context.config.profile === "strict" ? code : "";
  // A reply that was given without the differences does not answer the question about them, so the id says which
  // files have any. It leaves out the calls, which a search on a busier machine may choose differently.
  const differing = [...new Set(differencesIn(pathsOf(batch), session).map(({ file }) => file))].sort();
  const { base } = codeTreesOf(change);
  const idUnder = (intent: string): string =>
    taskIdOf(name, cycle, [orderForCycle(cycle, batch), triggered, intent, base, scope, ...differing]);
  return {
    id: idUnder(await recallFirstIntent(idUnder(""), session)),
    kind: "review",
    pass: name,
    cycle,
    prompt: reviewPrompt(await gatherMaterial(batch, session, cycle), { lenses: triggered, isGeneral }),
    schema: READING_REPLY.schema,
  };
}

/** The messages that a batch was first read with. Those of later commits, which left it alone, do not reopen it. */
async function recallFirstIntent(question: string, { change, context }: ReviewSession): Promise<string> {
  const { intent, isIntentLogged } = change;
  if (!isIntentLogged || intent === "") return intent;
  const key = ["review-intent", question];
  const first = await context.cache.get<string>(key);
  if (first && `${intent}\n\n`.startsWith(`${first}\n\n`)) return first;
  await context.cache.set(key, intent);
  return intent;
}

function noteUnread(
  batch: ReviewBatch,
  { filesRead }: Reading,
  pass: ReviewPass,
  session: ReviewSession,
): void {
  if (!filesRead) return;
  const read = new Set(filesRead.flatMap(candidatePaths));
  const unread = pathsOf(batch).filter((path) => !read.has(path));
  if (unread.length > 0)
    session.warnings.add(
      `The ${pass.name} pass does not list ${unread.join(", ")} among the files that it read.`,
    );
}

function pathsOf(batch: ReviewBatch): string[] {
  return [...new Set(batch.map((listing) => listing.path))];
}
