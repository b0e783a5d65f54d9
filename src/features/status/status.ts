import type { CheckOptions } from "../evidence/recheck.ts";
import { findFeature, isEpic } from "../locate.ts";
import { MEND_DELIVERY } from "../next/current-step.ts";
import { openProject } from "../project.ts";
import { readState } from "../state.ts";
import { type FeatureDashboard, readDashboard, readFeatureRow } from "./dashboard.ts";
import { type FeatureDelivery, findShortfalls, traceDelivery } from "./delivery.ts";

export interface FeatureStatusOptions extends CheckOptions {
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
  signal,
}: FeatureStatusOptions = {}): Promise<FeatureStatus> {
  const project = await openProject(cwd);
  if (name === undefined) return readDashboard(project, epic);
  if (epic === undefined && isEpic(project, name)) return readDashboard(project, name);
  const feature = findFeature(project, name, epic);
  const row = readFeatureRow(feature);
  const delivery = await traceDelivery(feature, { signal });
  const isUndone = row.next.action === "done" && findShortfalls(readState(feature), delivery).length > 0;
  return {
    features: [isUndone ? { ...row, next: MEND_DELIVERY } : row],
    epics: [],
    warnings: [],
    ...delivery,
  };
}
