import type { Finding } from "../../core/finding.ts";
import type { ListedWaiver } from "../../core/waiver.ts";
import { levelOf, messageFor } from "../wording.ts";
import { ruleIdOf } from "./rules.ts";
import { message, uriOf } from "./text.ts";

const LONGEST_MESSAGE = 4000;

export function resultFor(finding: Finding): object {
  const { id, gate, file, line, severity, confidence, blocking } = finding;
  // GitHub requires a region, so a finding about the whole file stands on its first line.
  const region = { startLine: Math.max(line, 1) };
  return {
    ruleId: ruleIdOf(finding),
    level: levelOf(finding),
    message: message(messageFor(finding), LONGEST_MESSAGE),
    locations: [
      { physicalLocation: { artifactLocation: { uri: uriOf(file), uriBaseId: "%SRCROOT%" }, region } },
    ],
    // GitHub reads only `primaryLocationLineHash`. Its upload action adds that, and warns of any that differs.
    partialFingerprints: { "proofmarkFinding/v1": id },
    properties: { gate, severity, confidence, blocking, ...(line === 0 && { wholeFile: true }) },
  };
}

export function suppressedResultFor(finding: Finding, waivers: readonly ListedWaiver[]): object {
  const waiver = waivers.find(({ id }) => id === finding.waiver);
  const justification = waiver && message(`${waiver.reason}: ${waiver.why}`).text;
  return { ...resultFor(finding), suppressions: [{ kind: "external", status: "accepted", justification }] };
}
