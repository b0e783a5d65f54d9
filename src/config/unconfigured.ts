import type { GateName } from "../core/gates.ts";
import type { Config } from "./config.ts";
import { reviewerOf } from "./models.ts";

export const NO_SMOKE_COMMAND = "no smoke.command is configured";
export const NO_MODEL =
  'no model is configured: name one under `models:` in proofmark.yaml; "proofmark doctor" suggests some';

/** Why a gate is skipped whatever the change, if the configuration neither sets it up nor demands it. */
export function whyUnconfigured(gate: GateName, config: Config): string | undefined {
  const { smoke, review, profile } = config;
  if (gate === "smoke") return smoke.command || smoke.generate ? undefined : NO_SMOKE_COMMAND;
  if (gate !== "review" || reviewerOf(config)) return undefined;
  const namesModel = review.model !== undefined || Object.keys(review.passes).length > 0;
  return namesModel || review.required || profile === "strict" ? undefined : NO_MODEL;
}
