import type { GateResult } from "../../../core/gates.ts";
import type { GateInput } from "../../gate.ts";
import { isSource } from "../../scan.ts";
import { findAbsorbedFailures } from "./absorbed-failures.ts";
import { findOrderDependence } from "./order-dependence.ts";
import { findRemovedChecks } from "./removed-checks.ts";

/**
 * Tests that pass for the wrong reason. Nothing runs unless the change adds a handler or state that could
 * be one, or only deletes a check.
 */
export async function findShortcuts(gate: GateInput): Promise<GateResult["findings"]> {
  if (gate.context.isAudit || gate.context.config.profile === "quick") return [];
  const sources = gate.change.files.filter(isSource);
  return [
    ...(await findAbsorbedFailures(sources, gate)),
    ...(await findRemovedChecks(sources, gate)),
    ...(await findOrderDependence(sources, gate)),
  ];
}
