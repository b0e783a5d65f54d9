import { readBacklog } from "../backlog.ts";
import type { CheckOptions } from "../evidence/recheck.ts";
import type { Feature } from "../locate.ts";
import type { VerifyToken } from "../stages.ts";
import { traceDelivery } from "../status/delivery.ts";
import { checkBacklog, checkDelivery } from "./backlog-checks.ts";
import { checkWritten, readDocuments } from "./documents.ts";
import { checkEpic } from "./epic-checks.ts";
import type { StageFinding } from "./finding.ts";
import { checkRequirements } from "./requirement-checks.ts";

/** All that can be checked of a stage with no model. */
export async function checkMechanically(
  feature: Feature,
  token: VerifyToken,
  options: CheckOptions = {},
): Promise<StageFinding[]> {
  const documents = readDocuments(feature, token);
  const written = documents.flatMap(checkWritten);
  if (token === "epic") return [...written, ...checkEpic(feature.project, documents)];
  const list = documents.find(({ role }) => role === "backlog");
  const backlog = list && readBacklog(feature);
  const traced = [...written, ...checkRequirements(feature, documents, backlog?.items)];
  if (!list || !backlog) return traced;
  const delivery = token === "impl" ? checkDelivery(list, (await traceDelivery(feature, options)).items) : [];
  return [...traced, ...checkBacklog(feature, list, backlog), ...delivery];
}
