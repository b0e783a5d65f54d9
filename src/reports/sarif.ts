import type { Finding } from "../core/finding.ts";
import { findGate } from "../core/gates.ts";
import { groupBy } from "../core/lists.ts";
import type { Severity } from "../core/severity.ts";
import { clip, count } from "../core/text.ts";
import { EXIT_CODES, type Verdict } from "../core/verdict.ts";
import type { ListedWaiver } from "../core/waiver.ts";
import { behaviourOf, notComparedLine } from "./behaviour.ts";
import { headlineOf } from "./headline.ts";
import { asidesOf } from "./remarks.ts";
import { sanitizeLine, sanitizeLines } from "./sanitize.ts";
import { atMost, blockingFirst, faultsIn, gapsOf, levelOf, messageFor, skippedAlike } from "./wording.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/** GitHub keeps 5,000 results, and refuses a file over 10 MB once gzipped. These leave room for the rest. */
const MOST_RESULTS = 5000;
const ROOM_FOR_RESULTS = 8_000_000;
const MOST_NOTIFICATIONS = 100;

const LONGEST_MESSAGE = 4000;

const LONGEST_NAME = 255;

const HELP =
  'Each result gives its own remedy. If one is mistaken, waive it with "proofmark findings reject", and commit the waiver.';

/** GitHub reads these as critical, high, medium and low. */
const SCORES: Record<Severity, number> = { P0: 9.5, P1: 8, P2: 5.5, P3: 2 };

/** GitHub's limit for a rule's description. It names none for a message. */
const LONGEST_DESCRIPTION = 1024;

/** SARIF 2.1.0. `version` is Proofmark's own. */
export function renderSarif(verdict: Verdict, version: string): string {
  const { status, profile, route, change, waived = [], waivers = [] } = verdict;
  const all = [...blockingFirst(verdict.findings), ...waived];
  const kept = thatFit(all);
  const open = kept.slice(0, verdict.findings.length);
  const { label, text } = headlineOf(verdict);
  const run = {
    tool: {
      driver: {
        name: "Proofmark",
        version,
        rules: [...groupBy(open, ruleIdOf).values()].flatMap((alike) => alike.slice(0, 1).map(ruleFor)),
      },
    },
    invocations: [
      {
        executionSuccessful: faultsIn(verdict).length === 0,
        exitCode: EXIT_CODES[status],
        exitCodeDescription: wellFormed(`${label}. ${text}`),
        toolExecutionNotifications: notificationsOf(verdict, all.length - kept.length),
      },
    ],
    results: open.map(resultFor),
    properties: {
      ...{ status, profile, route, base: change.base, tree: change.tree },
      // GitHub ignores `suppressions`, and would open an alert for each of these if they were among the results.
      waived: kept.slice(open.length).map((finding) => suppressedResultFor(finding, waivers)),
    },
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}

function thatFit(findings: readonly Finding[]): Finding[] {
  let room = ROOM_FOR_RESULTS;
  return findings.slice(0, MOST_RESULTS).filter((finding) => {
    room -= Buffer.byteLength(JSON.stringify([resultFor(finding), ruleFor(finding)]));
    return room >= 0;
  });
}

function notificationsOf(verdict: Verdict, cut: number): object[] {
  const { gates } = verdict;
  const leftOut =
    `Left out ${count(cut, "finding")}, the least severe, to stay within GitHub's limits. ` +
    "The JSON report has them all.";
  const skipped = [...skippedAlike(gates)].map(
    ([reason, rows]) => `Skipped ${rows.map(({ gate }) => gate).join(", ")}: ${reason}`,
  );
  const remarks = asidesOf(verdict).flatMap(([title, items]) => items.map((item) => `${title}: ${item}`));
  const behaviour = behaviourOf(verdict);
  const compared = behaviour
    ? [`Behaviour: ${behaviour.tally}`, ...notComparedLine(behaviour.notCompared)]
    : [];
  const byLevel = {
    error: faultsIn(verdict),
    warning: [...(cut > 0 ? [leftOut] : []), ...gates.flatMap(gapsOf)],
    note: [...compared, ...skipped, ...remarks],
  };
  return Object.entries(byLevel).flatMap(([level, texts]) =>
    atMost(texts, MOST_NOTIFICATIONS).map((text) => ({ level, message: message(text) })),
  );
}

function resultFor(finding: Finding): object {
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

function suppressedResultFor(finding: Finding, waivers: readonly ListedWaiver[]): object {
  const waiver = waivers.find(({ id }) => id === finding.waiver);
  const justification = waiver && message(`${waiver.reason}: ${waiver.why}`).text;
  return { ...resultFor(finding), suppressions: [{ kind: "external", status: "accepted", justification }] };
}

function ruleIdOf({ rule }: Finding): string {
  return wellFormed(clip(sanitizeLine(rule), LONGEST_NAME));
}

/** A rule, as its weightiest finding shows it. */
function ruleFor(finding: Finding): object {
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

/** A SARIF message in which `{0}` is no placeholder and `[a](b)` no link. */
function message(text: string, longest = LONGEST_DESCRIPTION): { text: string } {
  const plain = sanitizeLines(text).join("\n").replaceAll("](", "] (");
  const escaped = plain.replace(/[{}]/g, "$&$&");
  // A cut must not leave half of a doubled brace.
  return {
    text: wellFormed(escaped.length > longest ? clip(escaped, longest).replace(/[{}]+…$/, "…") : escaped),
  };
}

/** A path as a relative URI. A finding about no file in particular stands at the root. */
function uriOf(file: string): string {
  return wellFormed(file).split("/").map(encodeURIComponent).join("/") || ".";
}

/** Half of a surrogate pair cannot be percent-encoded, and strict JSON parsers refuse it. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}
