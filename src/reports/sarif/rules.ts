import type { Finding } from "../../core/finding.ts";
import { findGate } from "../../core/gates.ts";
import type { Severity } from "../../core/severity.ts";
import { clip } from "../../core/text.ts";
import { sanitizeLine } from "../sanitize.ts";
import { levelOf } from "../wording.ts";
import { message, wellFormed } from "./text.ts";

const LONGEST_NAME = 255;

const HELP =
  'Each result gives its own remedy. If one is mistaken, waive it with "proofmark findings reject", and commit the waiver.';

/** GitHub reads these as critical, high, medium and low. */
const SCORES: Record<Severity, number> = { P0: 9.5, P1: 8, P2: 5.5, P3: 2 };

export function ruleIdOf({ rule }: Finding): string {
  return wellFormed(clip(sanitizeLine(rule), LONGEST_NAME));
}

/** A rule, as its weightiest finding shows it. */
export function ruleFor(finding: Finding): object {
  const { gate, dimension, severity, blocking } = finding;
  const id = ruleIdOf(finding);
  const purpose = `Proofmark's ${gate} gate ${findGate(gate)?.purpose ?? "reported this"}.`;
  const isSecurity = gate === "secrets" || dimension === "security";
  // GitHub fails a pull request's check from "high" up, whatever the level.
  const score = blocking ? SCORES[severity] : Math.min(SCORES[severity], SCORES.P2);
  return {
    id,
    name: id,
    shortDescription: message(`${gate}: ${id}`),
    fullDescription: message(purpose),
    help: message(`${purpose} ${HELP}`),
    defaultConfiguration: { level: levelOf(finding) },
    properties: {
      tags: [...new Set([gate, ...(isSecurity ? ["security"] : [])])],
      ...(isSecurity && { "security-severity": score.toFixed(1) }),
    },
  };
}
