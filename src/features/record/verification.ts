import { UsageError } from "../../core/errors.ts";
import { artifactFile, artifactName, isWritten } from "../artifacts.ts";
import { verifyCommand } from "../commands.ts";
import { readManifest } from "../epic/manifest.ts";
import { now, type VerifyEntry, type VerifyStatus } from "../formats.ts";
import { type Feature, featureAt, openFeature } from "../locate.ts";
import { openProject } from "../project.ts";
import { type FeatureStage, STAGES, stageNamed, tokenOf, verifyIdOf } from "../stages.ts";
import { digestsOf } from "../staleness.ts";
import { readEpicState, readState, updateEpicState, updateState } from "../state.ts";
import { blocks, placeOf } from "../verify/finding.ts";
import { commitEpic, commitStage } from "./commit.ts";
import { type StageRef, type StateUpdateResult, stageOf, unlessForced } from "./state-update.ts";

interface VerificationOutcome {
  status: VerifyStatus;
  findingsFile?: string | undefined;
  findingsCount?: number | undefined;
  mechanicalOnly?: boolean | undefined;
  checked?: boolean | undefined;
}
type RecordVerificationOptions = StageRef & VerificationOutcome & { commit?: boolean };

/** What one result says, and the next must not inherit. */
const OWN_KEYS = [
  "findingsFile",
  "findingsCount",
  "verifiedAt",
  "fixedAt",
  "verifiedStageVersion",
  "scheduledAt",
  "scheduledStageVersion",
  "artifactDigests",
  "mechanicalOnly",
  "checked",
];

/**
 * Records a result that someone else reached. A pass is taken only if the mechanical checks agree, and is worth no
 * more than they are. Nothing forces this. For the epic stage, `feature` names the epic.
 */
export async function recordVerification(
  options: Omit<RecordVerificationOptions, "checked">,
): Promise<StateUpdateResult> {
  if (options.status === "passed") await refuseUnearnedPass(options);
  return writeVerification({ ...options, mechanicalOnly: true, checked: undefined });
}

async function refuseUnearnedPass(options: StageRef): Promise<void> {
  const { subject, stage, recorded } = await openSubject(options);
  const { checkMechanically } = await import("../verify/checks.ts");
  const finding = (await checkMechanically(subject, tokenOf(stage))).find(blocks);
  const isFaulted = recorded?.checked && recorded.status === "findings-reported";
  if (!finding && !isFaulted) return;
  throw new UsageError(
    finding
      ? `The ${stage.name} stage fails its checks, so it cannot have passed. ${placeOf(finding)}: ${finding.issue}`
      : `The last verification of the ${stage.name} stage failed, and only another can pass it.`,
    `Fix what it finds, and run "${verifyCommand(subject, stage.name)}".`,
  );
}

async function openSubject(
  options: StageRef,
): Promise<{ subject: Feature; stage: FeatureStage; recorded: VerifyEntry | undefined }> {
  if (isOfEpic(options)) {
    const project = await openProject(options.cwd);
    const { epic = options.feature } = options;
    readManifest(project, epic);
    const recorded = readEpicState(project, epic)?.stages["forge-verify-epic"];
    return { subject: featureAt(project, epic), stage: STAGES.epic, recorded };
  }
  const subject = await openFeature(options);
  const state = readState(subject);
  const stage = stageOf(state, options.stage);
  return { subject, stage, recorded: state.stages[verifyIdOf(stage)] };
}

function isOfEpic({ stage }: StageRef): boolean {
  return stage !== undefined && stageNamed(stage).name === "epic";
}

export async function writeVerification(options: RecordVerificationOptions): Promise<StateUpdateResult> {
  if (isOfEpic(options)) return recordForEpic(options);
  const { status, force } = options;
  const feature = await openFeature(options);
  const stage = stageOf(readState(feature), options.stage);
  const id = verifyIdOf(stage);
  const findingsFile = options.findingsFile && artifactName(feature, options.findingsFile);
  const warnings =
    findingsFile && !isWritten(artifactFile(feature, findingsFile))
      ? [`${findingsFile} is not written yet.`]
      : [];
  await updateState(feature, (state) => {
    const entry = state.stages[stage.id];
    if (status === "passed" && entry?.status !== "complete" && entry?.status !== "stale") {
      warnings.push(
        unlessForced(
          force,
          `The ${stage.name} stage is not complete, so it cannot have passed.`,
          "Complete it first",
        ),
      );
    }
    state.stages[id] = {
      ...entryAfter(state.stages[id], { ...options, findingsFile }, entry?.version),
      ...(status === "passed" && { artifactDigests: digestsOf(feature, state, stage) }),
    };
  });
  const message = `Recorded the verification of the ${stage.name} stage as ${status}.`;
  return { message, warnings, ...(isCommitDue(options) && (await commitStage(feature, stage, id))) };
}

async function recordForEpic(options: RecordVerificationOptions): Promise<StateUpdateResult> {
  const project = await openProject(options.cwd);
  const epic = options.epic ?? options.feature;
  const { revision = 1 } = readManifest(project, epic);
  const findingsFile = options.findingsFile && artifactName(featureAt(project, epic), options.findingsFile);
  await updateEpicState(project, epic, ({ stages }) => {
    stages["forge-verify-epic"] = entryAfter(
      stages["forge-verify-epic"],
      { ...options, findingsFile },
      revision,
    );
  });
  const { status } = options;
  const outcome =
    isCommitDue(options) &&
    (await commitEpic(featureAt(project, epic), { status, ...(findingsFile && { findingsFile }) }));
  return { message: `Recorded the verification of the epic ${epic} as ${status}.`, warnings: [], ...outcome };
}

function isCommitDue({ commit, status }: RecordVerificationOptions): boolean {
  return commit !== false && status !== "auto-verify-pending";
}

function entryAfter(
  before: VerifyEntry | undefined,
  result: VerificationOutcome,
  version: number | undefined,
): VerifyEntry {
  const { status, findingsFile, findingsCount, checked } = result;
  if (findingsCount !== undefined && !(Number.isSafeInteger(findingsCount) && findingsCount >= 0)) {
    throw new UsageError("The count of findings must be a whole number.", "Correct --findings-count.");
  }
  const verified = { findingsFile, findingsCount, verifiedAt: now(), verifiedStageVersion: version, checked };
  const details: Record<VerifyStatus, Partial<VerifyEntry>> = {
    passed: { ...verified, ...(result.mechanicalOnly && { mechanicalOnly: true }) },
    "findings-reported": verified,
    "findings-applied": {
      findingsFile: findingsFile ?? before?.findingsFile,
      findingsCount: findingsCount ?? before?.findingsCount,
      fixedAt: now(),
    },
    "auto-verify-pending": { scheduledAt: now(), scheduledStageVersion: version },
    skipped: {},
  };
  const foreign = Object.entries(before ?? {}).filter(([key]) => !OWN_KEYS.includes(key));
  return { ...Object.fromEntries(foreign), status, ...details[status], commitHash: null };
}
