import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { digest } from "../../core/hash.ts";
import { maskAll } from "../../core/secrets/mask.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { isInside, repoPath } from "../files.ts";
import { now } from "../formats.ts";
import { type Feature, type FeatureRef, featureAt, isEpic, openFeature, refTo } from "../locate.ts";
import { openProject } from "../project.ts";
import type { StateUpdateResult } from "../record/state-update.ts";
import { writeVerification } from "../record/verification.ts";
import { stageNamed, tokenOf, type VerifyToken } from "../stages.ts";
import { readEpicState, readState } from "../state.ts";
import { checkMechanically } from "./checks.ts";
import { readDocuments } from "./documents.ts";
import { blocks, type StageFinding } from "./finding.ts";
import type { StageReviewOptions } from "./model-context.ts";
import { renderReport } from "./report.ts";
import type { StageVerification } from "./result.ts";
import { reviewStage, unreviewed } from "./review.ts";

/** For the epic stage, `feature` names the epic. */
export type VerifyStageOptions = FeatureRef & StageReviewOptions & { stage: string };

/** Checks a stage, has it reviewed, and records a pass or a failure. Any other outcome writes nothing. */
export async function verifyStage(options: VerifyStageOptions): Promise<StageVerification> {
  const token = tokenOf(stageNamed(options.stage));
  const feature = token === "epic" ? await openEpic(options) : await openFeature(options);
  const obstacle = whyNotRecordable(feature, token);
  const result = await checkStage(feature, token, options);
  if (result.status !== "pass" && result.status !== "fail") return result;
  const report = await writeReport(feature, result);
  const reported = { ...result, report: repoPath(feature.project, report) };
  if (obstacle) return { ...reported, warnings: [...result.warnings, obstacle] };

  const outcome = await recordCheck(feature, result, { report });
  const uncommitted = outcome.uncommitted ? [outcome.uncommitted] : [];
  return { ...reported, recorded: true, warnings: [...result.warnings, ...outcome.warnings, ...uncommitted] };
}

/** The mechanical checks and then, if none blocks, the review. It writes nothing. */
export async function checkStage(
  feature: Feature,
  token: VerifyToken,
  options: StageReviewOptions,
): Promise<StageVerification> {
  const documents = readDocuments(feature, token);
  const checked = await checkMechanically(feature, token, options);
  const {
    findings: claimed,
    warnings,
    ...review
  } = checked.some(blocks)
    ? unreviewed("not-run", "Only the mechanical checks ran: the review follows once they pass.")
    : await reviewStage(feature, token, documents, options);
  if (digest(readDocuments(feature, token)) !== digest(documents)) {
    throw new UsageError("A document changed while it was being verified.", "Run this again.");
  }

  const findings = [...checked, ...claimed].sort((a, b) => Number(blocks(b)) - Number(blocks(a)));
  const status = statusOf(findings, review);
  return maskAll({
    feature: feature.name,
    stage: token,
    status,
    findings,
    review,
    warnings,
    recorded: false,
  });
}

/** Puts a pass or a failure in the state file. */
export function recordCheck(
  feature: Feature,
  { stage, status, findings, review }: StageVerification,
  { report, commit }: { report?: string; commit?: boolean },
): Promise<StateUpdateResult> {
  return writeVerification({
    ...refTo(feature),
    stage,
    status: status === "pass" ? "passed" : "findings-reported",
    findingsFile: report && path.relative(feature.dir, report),
    findingsCount: findings.length,
    mechanicalOnly: review.status === "not-run",
    checked: true,
    commit,
  });
}

async function openEpic({ feature, epic = feature, cwd }: FeatureRef): Promise<Feature> {
  const project = await openProject(cwd);
  if (isEpic(project, epic)) return featureAt(project, epic);
  throw new UsageError(`There is no epic "${epic}".`, 'Check the name against "proofmark feature status".');
}

/** Also reads the state, so that a faulty file is refused before a model is paid. */
function whyNotRecordable(feature: Feature, token: VerifyToken): string | undefined {
  if (token === "epic") {
    readEpicState(feature.project, feature.name);
    return undefined;
  }
  const { id, name } = stageNamed(token);
  const status = readState(feature).stages[id]?.status;
  if (status === "complete" || status === "stale") return undefined;
  return `The ${name} stage is not complete, so this result is not recorded.`;
}

function statusOf(
  findings: readonly StageFinding[],
  review: StageVerification["review"],
): StageVerification["status"] {
  if (review.status === "failed") return "error";
  if (review.status === "waiting") return "waiting";
  return findings.some(blocks) ? "fail" : "pass";
}

export async function writeReport({ project, dir }: Feature, result: StageVerification): Promise<string> {
  const time = now();
  const file = path.join(dir, ".verification", `VERIFY-${result.stage}-${time.slice(0, 10)}.md`);
  if (!isInside(dir, file)) {
    throw new UsageError(`${repoPath(project, file)} leads outside its folder.`, "Remove the link.");
  }
  await writeAtomically(file, renderReport(result, time));
  return file;
}
