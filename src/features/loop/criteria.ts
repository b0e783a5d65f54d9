// The gates show that a change is sound. This shows that it is the change that was asked for.

import path from "node:path";
import { z } from "zod";
import { reviewerOf } from "../../config/models.ts";
import { type Change, codeTreesOf } from "../../core/change.ts";
import { digest } from "../../core/hash.ts";
import { takeWithin } from "../../core/lists.ts";
import { maskChange, maskSecrets } from "../../core/secrets/mask.ts";
import type { Task } from "../../core/task.ts";
import { linesOf, squeeze } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { withModelClient } from "../../models/client.ts";
import { BATCH_LIMITS, listingsOf } from "../../models/listing.ts";
import { findAnswer, type ParsedReply, unusable } from "../../models/reply-json.ts";
import { prepare } from "../../pipeline/prepare.ts";
import { contextFor } from "../../pipeline/run-gate.ts";
import { isInside } from "../files.ts";
import type { BacklogItem } from "../formats.ts";
import { readTemplate } from "../templates.ts";
import type { LoopContext, LoopPause } from "./loop-context.ts";
import { criteriaOf } from "./prompt.ts";
import { recordPaths } from "./records.ts";

const CRITERION_RESULT = z.object({
  number: z.number(),
  reason: z.string(),
  met: z.boolean(),
  file: z.string(),
  quote: z.string(),
});
const REPLY = z.object({ criteria: z.array(CRITERION_RESULT) });
const { $schema: _dialect, ...schema } = z.toJSONSchema(REPLY);
type CriterionResult = z.infer<typeof CRITERION_RESULT>;

/** Each criterion for which the model cites nothing that exists, with the reason. With no model, none. */
export async function findUnmetCriteria(
  session: LoopContext,
  item: BacklogItem,
  verdict: Verdict,
): Promise<string[] | LoopPause> {
  const { base, baseLabel } = verdict.change;
  const { run } = await prepare({ ...session.judgeOptions, change: { kind: "since", base, baseLabel } });
  if (!reviewerOf(run.config)) return [];

  const criteria = criteriaOf(item);
  const context = contextFor(run, { gate: "review", after: [] }, run.change, new Set());
  const answer = await withModelClient(run.change, context, (client) =>
    client.ask(taskFor(item, run.change, verdict), (reply) => readCriterionResults(reply, criteria.length)),
  );
  if (answer.kind === "waiting") {
    return { kind: "paused", status: "waiting", reason: "its criteria await evidence" };
  }
  if (answer.kind === "failed") {
    return { kind: "paused", status: "error", reason: `its criteria could not be checked. ${answer.cause}` };
  }
  const texts = await run.head.readAll(answer.value.map(({ file }) => file));
  return answer.value.flatMap((result, index) => {
    const objection = whyUnmet(result, texts.get(result.file), session);
    return objection ? [`"${criteria[index]}" is not shown to be met: ${objection}`] : [];
  });
}

function whyUnmet(
  result: CriterionResult,
  text: string | undefined,
  { feature }: LoopContext,
): string | undefined {
  const { met, reason, file, quote } = result;
  if (!met) return squeeze(reason) || "the model found no evidence";
  if (text === undefined) return `the cited file "${file}" does not exist`;
  if (recordPaths(feature).includes(file) || isInside(feature.dir, path.join(feature.project.root, file))) {
    return `${file} is neither a test nor code`;
  }
  const isThere = /[\p{L}\d]/u.test(quote) && squeeze(maskSecrets(text)).includes(squeeze(quote));
  return isThere ? undefined : `the cited lines are not in ${file}`;
}

function taskFor(item: BacklogItem, change: Change, { gates }: Verdict): Task {
  const listings = maskChange(change).files.flatMap(listingsOf);
  const shown = takeWithin(listings, BATCH_LIMITS.characters, ({ text }) => text.length);
  const material = {
    item: { title: item.title, description: item.description },
    criteria: criteriaOf(item).map((criterion, index) => ({ number: index + 1, criterion })),
    gates: Object.fromEntries(gates.map(({ gate, result }) => [gate, result])),
    changes: shown.map(({ text }) => linesOf(text)),
    changedButNotShown: [...new Set(listings.slice(shown.length).map((listing) => listing.path))],
  };
  const prompt = maskSecrets(`${readTemplate("review/criteria")}\n\n${JSON.stringify(material, null, 2)}`);
  const id = digest(codeTreesOf(change).tree, prompt).slice(0, 24);
  return { id, kind: "judge", pass: "criteria", cycle: 1, prompt, schema };
}

/** Reads one result for each criterion, in their order. */
function readCriterionResults(reply: string, wanted: number): ParsedReply<CriterionResult[]> {
  const answer = findAnswer(reply, "criteria");
  if (answer.kind === "unusable") return answer;
  const parsed = REPLY.safeParse(answer.value);
  if (!parsed.success) return unusable(`had no valid ${parsed.error.issues[0]?.path.join(".")}`);
  const results = parsed.data.criteria.sort((a, b) => a.number - b.number);
  const isWhole = results.length === wanted && results.every(({ number }, index) => number === index + 1);
  return isWhole ? { kind: "usable", value: results } : unusable("did not rule once on each criterion");
}
