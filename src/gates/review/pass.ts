import { modelNamed, reviewerName } from "../../config/models.ts";
import { codeTreesOf } from "../../core/change.ts";
import { isShadowed } from "../../core/review/advisory.ts";
import { type Claim, capLatentSeverity, normaliseClaim, oneOf } from "../../core/review/claim.ts";
import type { PassRecord } from "../../core/review/summary.ts";
import type { Task } from "../../core/task.ts";
import { listSome } from "../../core/text.ts";
import { anchor, candidatePaths } from "../../models/anchor.ts";
import type { ModelAnswer } from "../../models/model.ts";
import { REVIEW_REPLY, type ReviewReply } from "../../models/replies.ts";
import { taskIdOf } from "../../models/task-prompt.ts";
import { differencesIn, settledFindings } from "./differences.ts";
import { isTriggered, type Lens } from "./lenses.ts";
import { gatherMaterial } from "./material.ts";
import { reviewPrompt } from "./prompts.ts";
import { orderForCycle, type ReviewBatch, splitBatch } from "./rules/batches.ts";
import {
  dropClaim,
  mapConcurrently,
  noteUnanswered,
  type ReviewSession,
  type SourcedClaim,
} from "./session.ts";

/** One reviewer's reading of the whole change. */
export interface ReviewPass {
  name: string;
  cycle: number;
  lenses: Lens[];
}

interface BatchAnswer {
  batch: ReviewBatch;
  taskId: string;
  material: string;
  answer: ModelAnswer<ReviewReply>;
}

/** The pass's claims are normalised, anchored and capped, but not yet verified. An unfinished pass has no record. */
export async function runPass(
  pass: ReviewPass,
  batches: readonly ReviewBatch[],
  session: ReviewSession,
): Promise<{ claims: SourcedClaim[]; record?: PassRecord }> {
  const replies = (await mapConcurrently(batches, (batch) => reviewBatch(batch, pass, session))).flat();
  const claims: SourcedClaim[] = [];
  const tokens = { input: 0, output: 0 };
  let model = "";
  for (const { batch, taskId, material, answer } of replies) {
    noteUnanswered(session, taskId, answer);
    if (answer.kind !== "answered") continue;
    model = answer.model;
    tokens.input += answer.tokens?.input ?? 0;
    tokens.output += answer.tokens?.output ?? 0;
    noteUnread(batch, answer.value, pass, session);
    for (const claim of await anchorClaims(answer.value, pass, session)) {
      claims.push({ claim: { ...claim, cycle: pass.cycle, model }, taskId, material });
    }
  }
  const lost = replies
    .filter(({ answer }) => answer.kind === "failed")
    .flatMap(({ batch }) => pathsOf(batch));
  if (lost.length > 0 && replies.length > 1)
    session.faults.add(`Not reviewed: ${listSome([...new Set(lost)], 10)}.`);
  if (replies.some(({ answer }) => answer.kind !== "answered")) return { claims };
  const lenses = pass.lenses.map(({ name }) => name);
  return {
    claims,
    record: { pass: pass.name, cycle: pass.cycle, model, lenses, claims: claims.length, tokens },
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
  const material = await gatherMaterial(batch, session, pass.cycle);
  const task = await taskFor(pass, batch, material, session);
  const tooLong = ["review-too-long", modelNamed(config, model), task.id];
  const parts = splitBatch(batch);
  if (parts.length === 0 || !(await context.cache.get(tooLong))) {
    context.progress(`${pass.name} pass, cycle ${pass.cycle}: ${listSome(pathsOf(batch), 2)}`);
    const answer = await client.ask(task, REVIEW_REPLY.read, { model });
    const splits = answer.kind === "failed" && answer.why === "context-length" && parts.length > 0;
    if (!splits) return [{ batch, taskId: task.id, material, answer }];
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
  { name, cycle, lenses }: ReviewPass,
  batch: ReviewBatch,
  material: string,
  session: ReviewSession,
): Promise<Task> {
  const { change, context, code } = session;
  const triggered = lenses.filter((lens) => isTriggered(lens, batch));
  const known = settledFindings(session).filter((finding) => pathsOf(batch).includes(finding.file));
  // The id leaves out what other gates found and which documents changed: neither may cause the model to be asked again.
  // Under strict it takes in the other batches, because an edit anywhere calls for fresh samples.
  const scope = context.config.profile === "strict" ? code : "";
  // A reply that was given without the differences does not answer the question about them, so the id says which
  // files have any. It leaves out the calls, which a search on a busier machine may choose differently.
  const differing = [...new Set(differencesIn(batch, session).map(({ file }) => file))].sort();
  const { base } = codeTreesOf(change);
  const idUnder = (intent: string): string =>
    taskIdOf(name, cycle, [orderForCycle(cycle, batch), triggered, intent, base, scope, ...differing]);
  return {
    id: idUnder(await recallFirstIntent(idUnder(""), session)),
    kind: "review",
    pass: name,
    cycle,
    prompt: reviewPrompt(material, triggered, known, differing.length > 0),
    schema: REVIEW_REPLY.schema,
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

async function anchorClaims(
  { findings }: ReviewReply,
  pass: ReviewPass,
  session: ReviewSession,
): Promise<Claim[]> {
  const { change, context } = session;
  const shadow = pass.lenses.filter((lens) => lens.shadow);
  const earlier = settledFindings(session);
  const headTexts = await context.head.readAll(findings.flatMap((raw) => candidatePaths(raw.file)));
  return findings.flatMap((raw) => {
    const { claim, warnings } = normaliseClaim(raw, pass.name);
    const lens = pass.lenses.find(({ name }) => oneOf([name], raw.lens ?? raw.dimension));
    const anchoring = anchor(claim, { files: change.files, headTexts, earlier });
    const kept =
      anchoring.kind === "kept"
        ? [capLatentSeverity({ ...anchoring.claim, ...(lens && { lens: lens.name }) })]
        : [];
    if (isShadowed({ lens: raw.lens, dimension: raw.dimension ?? "" }, shadow)) {
      session.shadowed.push(...kept);
      return [];
    }
    for (const warning of warnings) session.warnings.add(warning);
    if (anchoring.kind === "dropped") dropClaim(session, claim, anchoring.reason);
    return kept;
  });
}

function noteUnread(
  batch: ReviewBatch,
  { filesRead }: ReviewReply,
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
