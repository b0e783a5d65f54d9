import { UsageError } from "../../core/errors.ts";
import { readManifest } from "../epic/manifest.ts";
import { type EpicProgress, readEpicProgress } from "../epic/progress.ts";
import type { FeatureState } from "../formats.ts";
import { type Feature, listFeatures } from "../locate.ts";
import { currentStep } from "../next/current-step.ts";
import { type FeatureStep, verificationStatus } from "../next/step.ts";
import type { FeatureProject } from "../project.ts";
import { FEATURE_STAGES, type StageName, verifyIdOf } from "../stages.ts";
import { editedStages } from "../staleness.ts";
import { readState } from "../state.ts";

export interface FeatureRow {
  name: string;
  epic: string | undefined;
  pipelineStatus: FeatureState["pipelineStatus"];
  /** `verification` is the recorded status, `outdated` if the stage has changed since, or null for the docs. */
  stages: {
    stage: StageName;
    status: string;
    version: number | null;
    verification: string | null;
    mechanicalOnly: boolean;
  }[];
  next: FeatureStep;
}

export interface FeatureDashboard {
  features: FeatureRow[];
  epics: EpicProgress[];
  /** What could not be read. One faulty file does not hide the other features. */
  warnings: string[];
}

/** Of every feature and epic, or of one epic and its members. */
export function readDashboard(project: FeatureProject, only?: string): FeatureDashboard {
  const warnings = new Set<string>();
  const readable = <T>(read: () => T): T[] => {
    try {
      return [read()];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      warnings.add(error.message);
      return [];
    }
  };
  const listed = listFeatures(project);
  const features = listed.features
    .filter(({ epic }) => only === undefined || epic === only)
    .flatMap((feature) => readable(() => readFeatureRow(feature)));
  const progress = (epic: string): EpicProgress =>
    readEpicProgress(project, epic, readManifest(project, epic));
  const epics =
    only === undefined ? listed.epics.flatMap((epic) => readable(() => progress(epic))) : [progress(only)];
  return { features, epics, warnings: [...warnings] };
}

export function readFeatureRow(feature: Feature): FeatureRow {
  const state = readState(feature);
  const edited = editedStages(feature, state);
  const stages = FEATURE_STAGES.map((stage) => {
    const { status = "pending", version } = state.stages[stage.id] ?? {};
    const entry = stage.token && state.stages[verifyIdOf(stage)];
    const isOutdated =
      entry?.status === "passed" &&
      (edited.includes(stage.name) || verificationStatus(entry, version) === "owed");
    const verification = isOutdated ? "outdated" : (entry?.status ?? "never");
    return {
      stage: stage.name,
      status,
      version: version ?? null,
      verification: stage.token ? verification : null,
      mechanicalOnly: verification === "passed" && entry?.mechanicalOnly === true,
    };
  });
  const { name, epic } = feature;
  return {
    name,
    epic,
    pipelineStatus: state.pipelineStatus ?? "active",
    stages,
    next: currentStep(feature, state, edited),
  };
}
