// `feature next`: takes every step that needs no author, and stops at the first that does.
import { UsageError } from "../../core/errors.ts";
import { bullets, paragraphs, section } from "../../core/markdown.ts";
import { artifactFile, artifactsOf, isWritten } from "../artifacts.ts";
import { startOnBranch } from "../branches.ts";
import { readMemberState } from "../epic/progress.ts";
import { readText, repoPath } from "../files.ts";
import { findInactive } from "../inactive.ts";
import { type Feature, type FeatureRef, featureAt, findFeature, isEpic, refTo } from "../locate.ts";
import type { LoopOptions } from "../loop/loop.ts";
import { type FeatureProject, openProject } from "../project.ts";
import { commitStage } from "../record/commit.ts";
import { completeStage, enterStage, versionOf } from "../record/progress.ts";
import { type FeatureStage, STAGES, tokenOf, verifyIdOf } from "../stages.ts";
import { readState } from "../state.ts";
import { checkWritten } from "../verify/documents.ts";
import { blocks, placeOf, type StageFinding } from "../verify/finding.ts";
import type { StageVerification } from "../verify/result.ts";
import { checkedStep, MEND_DELIVERY } from "./current-step.ts";
import { epicStep } from "./epic-step.ts";
import { type NextStepBrief, nextIn, nextOfFeature, type Stop } from "./next.ts";

export type AdvanceOptions = FeatureRef & Pick<LoopOptions, "onStep" | "signal">;

interface Advance {
  feature: Feature;
  options: AdvanceOptions;
  taken: string[];
  warnings: string[];
}

const verification = () => import("../verify/verify.ts");

/** Checks and commits whatever is ready, has the agent's item judged, and gives the brief for the step after. */
export async function advanceFeature(options: AdvanceOptions): Promise<NextStepBrief> {
  const project = await openProject(options.cwd);
  const feature = subjectOf(project, options);
  if (!feature || findInactive(feature).length > 0) return nextIn(project, options.feature, options.epic);

  const branch = await startOnBranch(feature);
  const taken = branch ? [`Switched to the new branch ${branch}.`] : [];
  const advance: Advance = { feature, options, taken, warnings: [] };
  let stop: Stop | undefined;
  while (!stop) stop = await takeStep(advance);
  const next = await nextOfFeature(feature, stop, options);
  const warnings = [...new Set([...advance.warnings, ...next.warnings])];
  return { ...next, brief: paragraphs(taken.join("\n"), next.brief), taken, warnings };
}

/** Of an epic, the member whose turn it is. Undefined while the step is the epic's own. */
function subjectOf(project: FeatureProject, { feature: name, epic }: FeatureRef): Feature | undefined {
  if (epic !== undefined || !isEpic(project, name)) return findFeature(project, name, epic);
  const { step, progress } = epicStep(project, name);
  const [member] = progress.actionable;
  const isDue = !step && member && progress.status !== "complete" && readMemberState(project, name, member);
  return isDue ? featureAt(project, member, name) : undefined;
}

/** Undefined if the step was taken. */
async function takeStep(advance: Advance): Promise<Stop | undefined> {
  const state = readState(advance.feature);
  const { step } = await checkedStep(advance.feature, state);
  if (step.action === "done" || step.action === "revise-epic" || step === MEND_DELIVERY) return {};
  const stage = STAGES[step.stage];
  if (step.action === "write") return takeDraft(advance, stage);
  if (step.action === "build") return build(advance);
  // Findings that someone else reported would not come up again, and so are not for these checks to clear.
  return step.action === "verify" || state.stages[verifyIdOf(stage)]?.checked ? verify(advance, stage) : {};
}

async function takeDraft(advance: Advance, stage: FeatureStage): Promise<Stop | undefined> {
  const { feature } = advance;
  const state = readState(feature);
  const entry = state.stages[stage.id];
  const ref = { ...refTo(feature), stage: stage.name };
  // The files of an earlier version are there already, and their author must first be asked for the new one.
  if (versionOf(entry) > 0 && !entry?.briefed) {
    await enterStage({ ...ref, briefed: true });
    return {};
  }
  const files = artifactsOf(feature, state, stage).map((name) => artifactFile(feature, name));
  if (!files.some(isWritten)) return {};

  const result =
    stage.token && (await (await verification()).checkStage(feature, stage.token, advance.options));
  const stop = result ? stopFor(advance, result) : stopAt(checkPages(feature, files));
  if (stop) return stop;
  await completeStage({ ...ref, commit: false });
  return commit(advance, stage, result);
}

function checkPages({ project }: Feature, files: readonly string[]): StageFinding[] {
  return files
    .filter((file) => file.endsWith(".md"))
    .flatMap((file) =>
      checkWritten({ role: "docs", file: repoPath(project, file), text: readText(project, file) }),
    );
}

async function verify(advance: Advance, stage: FeatureStage): Promise<Stop | undefined> {
  const { checkStage, recordCheck } = await verification();
  const result = await checkStage(advance.feature, tokenOf(stage), advance.options);
  if (result.status === "fail") await recordCheck(advance.feature, result, { commit: false });
  return stopFor(advance, result) ?? commit(advance, stage, result);
}

function stopFor({ warnings }: Advance, result: StageVerification): Stop | undefined {
  const { status, findings, review } = result;
  warnings.push(...result.warnings);
  if (status === "error" || status === "waiting")
    return { remarks: section("Why it has not passed yet", review.summary) };
  return stopAt(findings);
}

function stopAt(findings: readonly StageFinding[]): Stop | undefined {
  const lines = findings
    .filter(blocks)
    .map((finding) => `${placeOf(finding)}: ${finding.issue} ${finding.fix}`);
  return lines.length > 0 ? { remarks: section("Fix this first", bullets(lines)) } : undefined;
}

/** The stage's one commit, with its verification if it has one. */
async function commit(
  { feature, taken }: Advance,
  stage: FeatureStage,
  result?: StageVerification,
): Promise<undefined> {
  if (result) {
    const { recordCheck, writeReport } = await verification();
    await recordCheck(feature, result, { report: await writeReport(feature, result), commit: false });
  }
  const { commitHash, uncommitted } = await commitStage(feature, stage, stage.id);
  if (uncommitted) throw new UsageError(uncommitted, "Run this again afterwards.");
  const checks = result?.review.status === "done" ? "its checks and its review" : "the mechanical checks";
  taken.push(
    `The ${stage.name === "loop" ? "implementation" : stage.name} stage passed ${checks}${commitHash ? `, and is in commit ${commitHash.slice(0, 7)}` : ""}.`,
  );
  return undefined;
}

/** A builder that Proofmark would have to start needs the user's consent, and so `feature loop`. */
async function build({ feature, options, taken, warnings }: Advance): Promise<Stop | undefined> {
  const { findBuilder, readValidBacklog } = await import("../loop/preconditions.ts");
  if ((await findBuilder(feature)).provider !== "agent") return {};
  const { runLoopOn } = await import("../loop/loop.ts");
  const before = new Map(readValidBacklog(feature).items.map(({ id, status }) => [id, status]));
  const { signal, onStep } = options;
  const { status, message, task, verdict, ...result } = await runLoopOn(feature, { signal, onStep }, true);
  warnings.push(...result.warnings);
  for (const { id, commit } of result.items.filter((item) => item.status !== before.get(item.id))) {
    if (commit)
      taken.push(`Item ${id} passed the gates, and is in commit ${commit.slice(0, 7)} with its evidence.`);
  }
  if (status === "pass") return undefined;
  if (task) return { brief: task.prompt.trimEnd() };
  const faults = verdict?.gates.flatMap(({ gate, result, reason }) =>
    result === "ERROR" ? `${gate}: ${reason}` : [],
  );
  return { remarks: section("Where it stands", message, bullets(faults ?? [])) };
}
