import { featureCommand } from "../commands.ts";
import { readManifest } from "../epic/manifest.ts";
import type { VerifyEntry } from "../formats.ts";
import { type Feature, type FeatureRef, featureAt, findFeature, isEpic, refTo } from "../locate.ts";
import { type FeatureProject, openProject } from "../project.ts";
import { recordVerification } from "../record/verification.ts";
import { type FeatureStage, STAGES, type StageName, stageNamed, verifyIdOf } from "../stages.ts";
import { readEpicState, readState } from "../state.ts";
import { type NextStepBrief, nextIn } from "./next.ts";
import { verificationStatus } from "./step.ts";

const SENTINEL = "─ forge: end of stage ─";

export interface StageExitOptions extends FeatureRef {
  stage: string;
  /** A "nested" stage was started by another, which decides what comes next. */
  owner?: "direct" | "nested" | undefined;
}

export interface StageExit {
  directives: {
    feature: string;
    stage: StageName;
    /** Whether to verify the stage now, without asking. */
    runVerify: boolean;
    nextStage: NextStepBrief["stage"];
    nextAction: NextStepBrief["action"];
    nextCommand: NextStepBrief["command"];
  };
  nextSteps: string | null;
  sentinel: string | null;
}

/** What to say and do when a stage ends. Under `autoVerify`, records that its verification is owed. */
export async function stageExit({
  feature: name,
  epic,
  cwd,
  ...options
}: StageExitOptions): Promise<StageExit> {
  const project = await openProject(cwd);
  const stage = stageNamed(options.stage);
  const isOfEpic = stage === STAGES.epic && epic === undefined && isEpic(project, name);
  const subject = isOfEpic ? featureAt(project, name) : findFeature(project, name, epic);
  const runVerify = isAutomatic(project, stage) && (await schedule(subject, stage));

  const next = await nextIn(project, name, subject.epic);
  const directives = {
    feature: name,
    stage: stage.name,
    runVerify,
    nextStage: next.stage,
    nextAction: next.action,
    nextCommand: next.command,
  };
  if (options.owner === "nested") return { directives, nextSteps: null, sentinel: null };
  return { directives, nextSteps: [...adviceOn(subject, next), SENTINEL].join("\n"), sentinel: SENTINEL };
}

function adviceOn(subject: Feature, { action, stage, command, brief }: NextStepBrief): string[] {
  if (action === "done") return [brief];
  if (action === "verify" || action === "build") return [`Next: ${action} (${stage}).`, `  ${command}`];
  return [
    `Next: ${action} (${stage}). The brief holds all that it needs, so a fresh conversation will do:`,
    `  ${featureCommand("next", subject)}`,
  ];
}

function isAutomatic({ settings }: FeatureProject, { id, name, token }: FeatureStage): boolean {
  const { autoVerify, autoVerifyStages } = settings;
  return token !== undefined && (autoVerifyStages[id] ?? autoVerifyStages[name] ?? autoVerify);
}

/** Whether the verification is now owed. A result for this version stands, and so does an earlier request. */
async function schedule(subject: Feature, stage: FeatureStage): Promise<boolean> {
  const written = writtenVersion(subject, stage);
  if (!written) return false;
  const { entry, version } = written;
  const standing = verificationStatus(entry, version);
  if (standing === "settled" || standing === "findings") return false;
  if (entry?.status !== "auto-verify-pending" || entry.scheduledStageVersion !== version) {
    await recordVerification({ ...refTo(subject), stage: stage.name, status: "auto-verify-pending" });
  }
  return true;
}

/** The version of a complete stage, and what is recorded of its verification. */
function writtenVersion(
  subject: Feature,
  stage: FeatureStage,
): { version: number | undefined; entry: VerifyEntry | undefined } | undefined {
  if (stage === STAGES.epic) {
    const { project, name, epic = name } = subject;
    const entry = readEpicState(project, epic)?.stages["forge-verify-epic"];
    return { version: readManifest(project, epic).revision, entry };
  }
  const { stages } = readState(subject);
  const written = stages[stage.id];
  return written?.status === "complete"
    ? { version: written.version, entry: stages[verifyIdOf(stage)] }
    : undefined;
}
