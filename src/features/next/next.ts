import { bullets, paragraphs, section } from "../../core/markdown.ts";
import { quote } from "../../core/shell.ts";
import { featureCommand, stateCommand, verifyCommand } from "../commands.ts";
import { type EpicProgress, readMemberState } from "../epic/progress.ts";
import type { FeatureState } from "../formats.ts";
import { findInactive, inactiveWarnings } from "../inactive.ts";
import { type Feature, type FeatureRef, featureAt, findFeature, isEpic } from "../locate.ts";
import { type FeatureProject, openProject } from "../project.ts";
import { FEATURE_STAGES, STAGES, type StageName } from "../stages.ts";
import { editedSinceVerified } from "../staleness.ts";
import { readState } from "../state.ts";
import { describeDelivery, findShortfalls, traceDelivery } from "../status/delivery.ts";
import { BRIEFS } from "./brief.ts";
import { describeEpicMembership, openPoints, upstreamOf } from "./context.ts";
import { currentStep } from "./current-step.ts";
import { epicStep } from "./epic-step.ts";
import { shellBlock } from "./fences.ts";
import { blockingRequest, type FeatureStep, MEND_DELIVERY, nextStep, type StepAction } from "./step.ts";

export interface NextStepBrief {
  /** Whose step it is. Asked of an epic, this may be one of its members. */
  feature: string;
  stage: StageName | null;
  action: FeatureStep["action"];
  /** Null when all is done. */
  command: string | null;
  /** Markdown, for whoever takes the step. */
  brief: string;
  warnings: string[];
}

/** The one next step of a feature or an epic. Reads only. */
export async function featureNext({ feature, epic, cwd }: FeatureRef): Promise<NextStepBrief> {
  return nextIn(await openProject(cwd), feature, epic);
}

export function nextIn(project: FeatureProject, name: string, epic?: string): Promise<NextStepBrief> {
  if (epic === undefined && isEpic(project, name)) return nextOfEpic(project, name);
  return nextOfFeature(findFeature(project, name, epic));
}

async function nextOfFeature(feature: Feature): Promise<NextStepBrief> {
  const state = readState(feature);
  const edits = await Promise.all(FEATURE_STAGES.map((stage) => editedSinceVerified(feature, state, stage)));
  const step = currentStep(
    feature,
    state,
    FEATURE_STAGES.filter((_, index) => edits[index]?.length).map(({ name }) => name),
  );
  if (step.action === "done" || step === MEND_DELIVERY) return closingStep(feature, state);
  const stage = STAGES[step.stage];
  const place = describeEpicMembership(feature);
  const edited = edits.flat().map((name) => `${name} was edited after it was verified.`);
  const idle = findInactive(feature).map(({ fact }) => fact);
  const warnings = [...edited, ...idle, ...place.warnings];
  const sources = step.action === "write" || step.action === "fix" ? upstreamOf(feature, state, stage) : [];
  const context = paragraphs(
    section("Tell the user first", bullets(warnings)),
    section("Read first", bullets(sources.map((file) => `\`${file}\``))),
    place.text,
    openPoints(feature, state, stage),
  );
  const command = commandFor(feature, state, step);
  const brief = BRIEFS[step.action]({ feature, state, stage, command, context });
  return { feature: feature.name, stage: step.stage, action: step.action, command, brief, warnings };
}

/** Every stage is complete. The feature is done if its chain of evidence holds at the tree as it stands. */
async function closingStep(feature: Feature, state: FeatureState): Promise<NextStepBrief> {
  const { name, epic } = feature;
  const delivery = await traceDelivery(feature);
  const shortfalls = findShortfalls(state, delivery);
  if (shortfalls.length > 0) {
    const command = featureCommand("next", feature);
    const brief = paragraphs(
      `# ${name} is not delivered yet`,
      bullets(shortfalls),
      "Then:",
      shellBlock(command),
    );
    return { feature: name, ...MEND_DELIVERY, command, brief, warnings: [] };
  }
  const isShown = delivery.requirements.every(({ missing }) => missing === null);
  return finished(
    name,
    `${name} ${isShown ? "is done" : "has no step left"}. ${describeDelivery(delivery)}`,
    `\`${featureCommand("status", feature)}\` shows the evidence.`,
    epic && `For the rest of the epic: \`proofmark feature next ${epic}\`.`,
  );
}

async function nextOfEpic(project: FeatureProject, epic: string): Promise<NextStepBrief> {
  const { step, progress } = epicStep(project, epic);
  const next = step
    ? { feature: epic, stage: STAGES.epic.name, ...step, warnings: [] }
    : await nextOfMember(project, progress);
  const brief = paragraphs(
    next.brief,
    section("Built, with steps left", bullets(remainingMemberCommands(project, progress))),
  );
  return {
    ...next,
    brief,
    warnings: [...new Set([...inactiveWarnings(epic, progress.status), ...next.warnings])],
  };
}

/** A member stops holding the others up once it is built, which is before its last verification and its docs. */
function remainingMemberCommands(project: FeatureProject, { epic, features }: EpicProgress): string[] {
  return features
    .filter(({ status }) => status === "complete")
    .map(({ name }) => featureAt(project, name, epic))
    .filter((member) => nextStep(readState(member)).action !== "done")
    .map((member) => `\`${featureCommand("next", member)}\``);
}

async function nextOfMember(project: FeatureProject, progress: EpicProgress): Promise<NextStepBrief> {
  const { epic } = progress;
  const [name] = progress.actionable;
  if (name === undefined || progress.status === "complete")
    return finished(epic, `${epic} has no member left to build.`);

  const member = featureAt(project, name, epic);
  if (readMemberState(project, epic, name)) return nextOfFeature(member);
  const command = featureCommand("new", member);
  const brief = paragraphs(`# Start ${name}`, shellBlock(command, featureCommand("next", member)));
  return { feature: name, stage: "prd", action: "write", command, brief, warnings: [] };
}

function finished(feature: string, ...sentences: (string | undefined)[]): NextStepBrief {
  const brief = paragraphs(...sentences);
  return { feature, stage: null, action: "done", command: null, brief, warnings: [] };
}

/** The command that takes the step or, where the work comes first, that records it. */
function commandFor(
  feature: Feature,
  state: FeatureState,
  { action, stage }: { action: StepAction; stage: StageName },
): string {
  const isEntered = state.stages[STAGES[stage].id]?.status === "in-progress";
  const target = quote(blockingRequest(state)?.target ?? "");
  return {
    write: stateCommand(isEntered ? "complete" : "enter", feature, stage),
    build: featureCommand("loop", feature),
    verify: verifyCommand(feature, stage),
    fix: `${stateCommand("verify", feature, stage)} --status findings-applied`,
    "revise-epic": `${stateCommand("ecr", feature)} --target ${target} --status applied`,
  }[action];
}
