import type { Finding } from "../../core/finding.ts";
import type { GateName } from "../../core/gates.ts";
import type { Severity } from "../../core/severity.ts";
import { clip } from "../../core/text.ts";
import { sanitizeLine } from "../sanitize.ts";
import { levelOf } from "../wording.ts";
import { message, wellFormed } from "./text.ts";

const LONGEST_NAME = 255;

const PURPOSES: Record<string, string> = {
  syntax: "finds code that does not parse, and conflict markers",
  unicode: "finds invisible characters and look-alike names",
  secrets: "finds keys, tokens and passwords",
  stubs: "finds code that stands in for work not done",
  integrity: "finds tests and checks that a change weakens",
  errors: "finds errors that are swallowed",
  scope: "finds edits that do not belong to the change",
  lint: "reports what the project's compilers and linters newly complain of",
  tests: "reports tests that the change breaks, and code that it leaves untested",
  redgreen: "finds new tests that pass without the change",
  mutation: "finds changed lines that can be broken with no test noticing",
  e2e: "finds changes across components that no test of the whole covers",
  smoke: "checks that the program still runs",
  review: "reports defects that a model found in the change",
} satisfies Record<GateName, string>;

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
  const purpose = `Proofmark's ${gate} gate ${Object.hasOwn(PURPOSES, gate) ? PURPOSES[gate] : "reported this"}.`;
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
