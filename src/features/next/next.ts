import { bullets, paragraphs, section } from "../../core/markdown.ts";
import { quote } from "../../core/shell.ts";
import { featureCommand, stateCommand, verifyCommand } from "../commands.ts";
import { type EpicProgress, readMemberState } from "../epic/progress.ts";
import type { CheckOptions } from "../evidence/recheck.ts";
import type { FeatureState } from "../formats.ts";
import { findInactive, inactiveWarnings } from "../inactive.ts";
import { type Feature, type FeatureRef, featureAt, findFeature, isEpic } from "../locate.ts";
import { type FeatureProject, openProject } from "../project.ts";
import { STAGES, type StageName, verifyIdOf } from "../stages.ts";
import { readState } from "../state.ts";
import { describeDelivery, findShortfalls, traceDelivery } from "../status/delivery.ts";
import { BRIEFS } from "./brief.ts";
import { describeEpicMembership, openPoints, upstreamOf } from "./context.ts";
import { checkedStep, MEND_DELIVERY } from "./current-step.ts";
import { epicStep } from "./epic-step.ts";
import { shellBlock } from "./fences.ts";
import { findObstacles, type Obstacles } from "./obstacles.ts";
import { blockingRequest, type FeatureStep, nextStep, type StepAction } from "./step.ts";

export interface NextStepBrief extends Obstacles {
  /** Whose step it is. Asked of an epic, this may be one of its members. */
  feature: string;
  stage: StageName | null;
  action: FeatureStep["action"];
  /** Null when all is done. */
  command: string | null;
  /** Markdown, for whoever takes the step. */
  brief: string;
  /** The steps that this call took by itself, as sentences. */
  taken: string[];
  warnings: string[];
}

/** Why `advanceFeature` went no further. */
export interface Stop {
  /** Markdown, for the top of the step's brief. */
  remarks?: string;
  /** Takes the place of that brief. */
  brief?: string;
}

const NOTHING_ELSE = { tasks: [], blocked: [], taken: [], warnings: [] };

/** The one next step of a feature or an epic. It changes nothing. */
export async function featureNext({ feature, epic, cwd }: FeatureRef): Promise<NextStepBrief> {
  return nextIn(await openProject(cwd), feature, epic);
}

export function nextIn(project: FeatureProject, name: string, epic?: string): Promise<NextStepBrief> {
  if (epic === undefined && isEpic(project, name)) return nextOfEpic(project, name);
  return nextOfFeature(findFeature(project, name, epic));
}

export async function nextOfFeature(
  feature: Feature,
  stop?: Stop,
  options: CheckOptions = {},
): Promise<NextStepBrief> {
  const state = readState(feature);
  const { step, edited } = await checkedStep(feature, state);
  if (step.action === "done" || step === MEND_DELIVERY) return closingStep(feature, state, options);
  const stage = STAGES[step.stage];
  const place = describeEpicMembership(feature);
  const inactive = findInactive(feature);
  const warnings = [
    ...edited.map((name) => `${name} was edited after it was verified.`),
    ...inactive.map(({ fact }) => fact),
    ...place.warnings,
  ];
  const { text: waiting, ...obstacles } = await findObstacles(feature, step.action === "build");
  const next = {
    feature: feature.name,
    stage: step.stage,
    action: step.action,
    ...obstacles,
    taken: [],
    warnings,
  };
  const [idle] = inactive;
  if (idle) {
    const brief = paragraphs(
      `${idle.fact} Only if the user wants to take it up again:`,
      shellBlock(idle.command),
    );
    return { ...next, command: idle.command, brief };
  }
  const sources = step.action === "write" || step.action === "fix" ? upstreamOf(feature, state, stage) : [];
  const context = paragraphs(
    stop?.remarks,
    section("Tell the user first", bullets(warnings)),
    waiting,
    section("Read first", bullets(sources.map((file) => `\`${file}\``))),
    place.text,
    openPoints(feature, state, stage),
  );
  const command = await commandFor(feature, state, step, stop !== undefined);
  const brief = stop?.brief
    ? paragraphs(stop.brief, context)
    : BRIEFS[step.action]({ feature, state, stage, command, context });
  return { ...next, command, brief };
}

/** Every stage is complete. The feature is done if its chain of evidence holds at the tree as it stands. */
async function closingStep(
  feature: Feature,
  state: FeatureState,
  { signal }: CheckOptions,
): Promise<NextStepBrief> {
  const { name, epic } = feature;
  const delivery = await traceDelivery(feature, { signal });
  const shortfalls = findShortfalls(state, delivery);
  if (shortfalls.length > 0) {
    const command = featureCommand("next", feature);
    const brief = paragraphs(
      `# ${name} is not delivered yet`,
      bullets(shortfalls),
      "Then:",
      shellBlock(command),
    );
    return { feature: name, ...MEND_DELIVERY, command, brief, ...NOTHING_ELSE };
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
    ? { feature: epic, stage: STAGES.epic.name, ...step, ...NOTHING_ELSE }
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
  return { feature: name, stage: "prd", action: "write", command, brief, ...NOTHING_ELSE };
}

function finished(feature: string, ...sentences: (string | undefined)[]): NextStepBrief {
  const brief = paragraphs(...sentences);
  return { feature, stage: null, action: "done", command: null, brief, ...NOTHING_ELSE };
}

/** The command that takes the step or, where the work comes first, that follows it. */
async function commandFor(
  feature: Feature,
  state: FeatureState,
  { action, stage }: { action: StepAction; stage: StageName },
  isAdvancing: boolean,
): Promise<string> {
  const next = featureCommand("next", feature);
  switch (action) {
    case "write":
      return next;
    case "verify":
      return isAdvancing ? next : verifyCommand(feature, stage);
    case "fix":
      if (state.stages[verifyIdOf(STAGES[stage])]?.checked) return next;
      return `${stateCommand("verify", feature, stage)} --status findings-applied`;
    case "build": {
      const { findBuilder } = await import("../loop/preconditions.ts");
      return (await findBuilder(feature)).provider === "agent" ? next : featureCommand("loop", feature);
    }
    case "revise-epic":
      return `${stateCommand("ecr", feature)} --target ${quote(blockingRequest(state)?.target ?? "")} --status applied`;
  }
}
