// A reviewer, where there is one, must agree that each criterion is met, and cite the lines that show it.
import path from "node:path";
import { z } from "zod";
import { reviewerOf } from "../../config/models.ts";
import { type Change, codeTreesOf } from "../../core/change.ts";
import { takeWithin } from "../../core/lists.ts";
import { maskChange, maskSecrets } from "../../core/secrets/mask.ts";
import type { Task } from "../../core/task.ts";
import { linesOf, squeeze } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { roleOf } from "../../languages/roles.ts";
import { withModelClient } from "../../models/client.ts";
import { BATCH_LIMITS, listingsOf } from "../../models/listing.ts";
import { findAnswer, type ParsedReply, unusable } from "../../models/reply-json.ts";
import { taskIdOf } from "../../models/task-prompt.ts";
import { contextFor, type PipelineRun } from "../../pipeline/run-gate.ts";
import type { LinkedCriterion } from "../evidence/criteria.ts";
import type { CriterionEvidence } from "../evidence/record.ts";
import { isInside, readText } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { readTemplate } from "../templates.ts";
import type { LoopPause } from "./loop-context.ts";
import { recordPaths } from "./records.ts";

const RULING = z.object({
  number: z.number(),
  reason: z.string(),
  met: z.boolean(),
  file: z.string(),
  quote: z.string(),
});
const REPLY = z.object({ criteria: z.array(RULING) });
const { $schema: _dialect, ...schema } = z.toJSONSchema(REPLY);
type Ruling = z.infer<typeof RULING>;

interface ReviewedItem {
  feature: Feature;
  item: BacklogItem;
  criteria: readonly LinkedCriterion[];
}

/** Either the reviewer's citation, or its reason for holding the criterion unmet. */
type ReviewedCriterion = Pick<CriterionEvidence, "reviewer"> & { objection?: string };

/** A result for each criterion, in their order. With no model, none. */
export async function reviewCriteria(
  subject: ReviewedItem,
  run: PipelineRun,
  verdict: Verdict,
): Promise<ReviewedCriterion[] | LoopPause> {
  if (!reviewerOf(run.config)) return [];
  const context = contextFor(run, { gate: "review", after: [] }, run.change, new Set());
  const paths = await run.head.paths();
  const answer = await withModelClient(run.change, context, (client) =>
    client.ask(taskFor(subject, run.change, verdict), (reply) => readRulings(reply, subject, paths)),
  );
  if (answer.kind === "waiting") {
    return { kind: "paused", status: "waiting", reason: "its criteria await the reviewer" };
  }
  if (answer.kind === "failed") {
    return { kind: "paused", status: "error", reason: `its criteria could not be checked. ${answer.cause}` };
  }
  return answer.value.map(({ met, reason, file, quote }) =>
    met
      ? { reviewer: { model: answer.model, file, quote } }
      : { objection: `The reviewer holds it unmet: ${squeeze(reason) || "it found no evidence."}` },
  );
}

function taskFor({ item, criteria }: ReviewedItem, change: Change, { gates }: Verdict): Task {
  const listings = maskChange(change).files.flatMap(listingsOf);
  const shown = takeWithin(listings, BATCH_LIMITS.characters, ({ text }) => text.length);
  const material = {
    item: { title: item.title, description: item.description },
    criteria: criteria.map(({ number, text, tests }) => ({ number, criterion: text, tests })),
    gates: Object.fromEntries(gates.map(({ gate, result }) => [gate, result])),
    changes: shown.map(({ text }) => linesOf(text)),
    changedButNotShown: [...new Set(listings.slice(shown.length).map((listing) => listing.path))],
  };
  const prompt = maskSecrets(`${readTemplate("review/criteria")}\n\n${JSON.stringify(material, null, 2)}`);
  const id = taskIdOf(codeTreesOf(change).tree, prompt);
  return { id, kind: "judge", pass: "criteria", cycle: 1, prompt, schema };
}

/** A bad citation is the reviewer's fault and not the builder's. Its reply is unusable, so it is asked again. */
function readRulings(
  reply: string,
  subject: ReviewedItem,
  paths: ReadonlySet<string>,
): ParsedReply<Ruling[]> {
  const answer = findAnswer(reply, "criteria");
  if (answer.kind === "unusable") return answer;
  const parsed = REPLY.safeParse(answer.value);
  if (!parsed.success) return unusable(`had no valid ${parsed.error.issues[0]?.path.join(".")}`);
  const rulings = parsed.data.criteria.sort((a, b) => a.number - b.number);
  if (
    rulings.length !== subject.criteria.length ||
    rulings.some(({ number }, index) => number !== index + 1)
  ) {
    return unusable("did not rule once on each criterion");
  }
  for (const ruling of rulings.filter(({ met }) => met)) {
    const fault = paths.has(ruling.file) ? faultInCitation(ruling, subject) : "which does not exist";
    if (fault) return unusable(`cited for criterion ${ruling.number} the file "${ruling.file}", ${fault}`);
  }
  return { kind: "usable", value: rulings };
}

function faultInCitation(
  { number, file, quote }: Ruling,
  { feature, criteria }: ReviewedItem,
): string | undefined {
  const { project, dir } = feature;
  const place = path.join(project.root, file);
  const isPlan = recordPaths(feature).includes(file) || isInside(dir, place);
  const mayBeProse = criteria[number - 1]?.needs === "judgement";
  if (isPlan || (roleOf(file) === "docs" && !mayBeProse)) return "which is neither a test nor code";
  const text = isInside(project.root, place) ? maskSecrets(readText(project, place) ?? "") : "";
  const quoted = squeeze(quote);
  if (!squeeze(text).includes(quoted)) return "in which the quoted words are not";
  const saysSomething = (line: string): boolean => /[\p{L}\d][^\p{L}\d]+[\p{L}\d]|\p{Lo}{2}/u.test(line);
  const hasWholeLine = linesOf(text).some((line) => saysSomething(line) && quoted.includes(squeeze(line)));
  return hasWholeLine ? undefined : "of which it quoted no whole line of two words or more";
}
