import { findFeature, isEpic } from "../locate.ts";
import { openProject } from "../project.ts";
import { type FeatureDashboard, readDashboard, readFeatureRow } from "./dashboard.ts";
import { type FeatureDelivery, traceDelivery } from "./delivery.ts";

export interface FeatureStatusOptions {
  /** A feature or an epic. By default, all of them. */
  feature?: string | undefined;
  epic?: string | undefined;
  cwd?: string | undefined;
}

/** The paths are there when one feature was asked for. */
export type FeatureStatus = FeatureDashboard & Partial<FeatureDelivery>;

export async function featureStatus({
  feature: name,
  epic,
  cwd,
}: FeatureStatusOptions = {}): Promise<FeatureStatus> {
  const project = await openProject(cwd);
  if (name === undefined) return readDashboard(project, epic);
  if (epic === undefined && isEpic(project, name)) return readDashboard(project, name);
  const feature = findFeature(project, name, epic);
  return { features: [readFeatureRow(feature)], epics: [], warnings: [], ...(await traceDelivery(feature)) };
}
