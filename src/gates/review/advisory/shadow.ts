import { modelNamed } from "../../../config/models.ts";
import type { GateResult } from "../../../core/gates.ts";
import type { LaneRecords, ShadowOpinion, ShadowVerdict } from "../../../core/review/advisory.ts";
import { blocksAt, type Claim } from "../../../core/review/claim.ts";
import { fenced } from "../../../models/task-prompt.ts";
import { isTriggered, joinsGeneralPass, loadLenses } from "../lenses.ts";
import { fencedChange, PREAMBLE, reviewPrompt } from "../prompts.ts";
import { READING_REPLY } from "../reply.ts";
import type { ReviewBatch } from "../rules/batches.ts";
import { reviewScopeOf } from "../scope.ts";
import { AWAITS_AGENT, askForAdvisoryReview, failed, idle, type LaneContext } from "./lane.ts";

const UNREVIEWED = "There is no finished review of code to shadow.";

/** Records the shadow lenses' claims, and has each model of the shadow panel review the code in one pass. */
export async function runShadow(
  real: GateResult,
  claims: Claim[],
  lane: LaneContext,
): Promise<LaneRecords["shadow"]> {
  const isReviewed = real.review && !real.waiting && !real.halted;
  if (!isReviewed) return { ...idle(UNREVIEWED), claims, panel: [] };

  const panel: ShadowVerdict[] = [];
  for (const name of new Set(lane.context.config.review.shadow)) {
    panel.push({ ...(await askShadowModel(name, lane)), real: realOpinion(real, lane) });
  }
  const isIdle = panel.length === 0 && real.review?.passes?.length === 0;
  if (isIdle) return { ...idle(UNREVIEWED), claims, panel };
  const hasRun = panel.length === 0 || panel.some(({ verdict }) => verdict !== "undecided");
  const isEmpty = claims.length + panel.length === 0;
  if (hasRun) return { status: "ran", claims, panel, ...(isEmpty && { idle: true }) };
  const causes = panel.map(({ model, cause }) => `${model}: ${cause}`).join(" ");
  return {
    ...failed(`The shadow panel produced nothing. ${causes} Fix it, or empty \`review.shadow\`.`),
    claims,
    panel,
  };
}

async function askShadowModel(name: string, lane: LaneContext): Promise<Omit<ShadowVerdict, "real">> {
  const { change, context } = lane;
  const undecided = (cause: string): Omit<ShadowVerdict, "real"> => ({
    model: name,
    verdict: "undecided",
    claims: [],
    cause,
  });
  if (!modelNamed(context.config, name)) return undecided("It is not under `models`.");

  context.progress(`asking ${name}, in shadow`);
  const { files } = reviewScopeOf(change.files, context.config.review.prose);
  const own = (await loadLenses(context.base)).filter((lens) => joinsGeneralPass(lens) && !lens.shadow);
  const promptFor = (batch: ReviewBatch): string => {
    const material = [PREAMBLE, fenced("The stated intent", change.intent), fencedChange(batch)];
    const lenses = own.filter((lens) => isTriggered(lens, batch));
    return reviewPrompt(material.join("\n\n"), { lenses, isGeneral: true });
  };
  const answer = await askForAdvisoryReview(
    { pass: `shadow:${name}`, files, promptFor, reply: READING_REPLY, model: name },
    lane,
  );
  if (answer.kind !== "answered") return undecided(answer.kind === "failed" ? answer.cause : AWAITS_AGENT);
  const { claims } = answer.value;
  const blocks = claims.some(({ severity }) => isBlocking(blocksAt(severity), lane));
  return { model: answer.model, verdict: blocks ? "block" : "pass", claims };
}

function realOpinion({ findings, faults }: GateResult, lane: LaneContext): ShadowOpinion {
  if (findings.some(({ blocks }) => isBlocking(blocks, lane))) return "block";
  return faults?.length ? "undecided" : "pass";
}

function isBlocking(when: ReturnType<typeof blocksAt>, { context }: LaneContext): boolean {
  return when === "always" || (when === "strict" && context.config.profile === "strict");
}
