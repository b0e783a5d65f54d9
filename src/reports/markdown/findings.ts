import { isMereDifference } from "../../core/behaviour/finding.ts";
import type { Finding } from "../../core/finding.ts";
import type { Severity } from "../../core/severity.ts";
import { clip } from "../../core/text.ts";
import { witnessLine } from "../witness.ts";
import { evidenceLine, mutatedLine, place } from "../wording.ts";
import { bullets, joined } from "./blocks.ts";
import { code, fenced, prose } from "./escape.ts";

const SEVERITY_GROUPS: { title: string; letter: string; severities: Severity[] }[] = [
  { title: "Critical", letter: "C", severities: ["P0", "P1"] },
  { title: "Warnings", letter: "W", severities: ["P2"] },
  { title: "Suggestions", letter: "S", severities: ["P3"] },
];

const LONGEST_CODE_LINE = 400;

export interface SeverityGroup {
  title: string;
  /** Each finding by its number: C1, C2. */
  numbered: [string, Finding][];
}

/** A mere difference is in no group, since the Behaviour section has all that there is to say of it. */
export function groupBySeverity(findings: readonly Finding[]): SeverityGroup[] {
  return SEVERITY_GROUPS.map(({ title, letter, severities }) => ({
    title,
    numbered: findings
      .filter((finding) => severities.includes(finding.severity) && !isMereDifference(finding))
      .map((finding, index) => [`${letter}${index + 1}`, finding]),
  }));
}

export function weightOf({ severity, blocking }: Finding): string {
  return blocking ? `**${severity}, blocks**` : severity;
}

/** A heading, then one block for each finding. */
export function severitySection({ title, numbered }: SeverityGroup): string[] {
  const entries = numbered.map(
    ([number, finding]) => `### ${number}. ${code(place(finding))}\n\n${describeFinding(finding)}`,
  );
  return [`## ${title}`, ...(entries.length > 0 ? entries : ["None."])];
}

/** All that is known of a finding but its place. */
export function describeFinding(finding: Finding): string {
  const { issue, detail } = finding;
  const blocks = [
    prose(issue),
    excerptOf(finding),
    bullets(factsOf(finding)),
    detail?.trim() ? fenced(detail.trimEnd()) : "",
  ];
  return joined(blocks).trimEnd();
}

function factsOf(finding: Finding): string[] {
  const { severity, blocking, gate, rule, id, passes, reachability, cappedFrom, evidence, probe } = finding;
  const witness = witnessLine(finding, LONGEST_CODE_LINE);
  const facts = {
    Witness: witness && code(witness),
    Severity: `${severity}, ${blocking ? "blocks" : "does not block"}`,
    Rule: `${code(rule)} of the ${prose(gate)} gate, finding ${code(id)}`,
    Passes: passes && prose(passes.join(", ")),
    Reachability: reachability,
    Cap: cappedFrom && `lowered from ${cappedFrom}`,
    Evidence: evidence && prose(evidenceLine(evidence)),
    Probe: probe && code(probe.command.join(" ")),
    Remedy: prose(finding.suggestion),
  };
  return Object.entries(facts).flatMap(([name, fact]) => (fact ? `**${name}:** ${fact}` : []));
}

/** The findings that a report describes, read back from their "Rule" lines. */
export function findingIdsIn(report: string): string[] {
  return [...report.matchAll(/^[-*] \*\*Rule:\*\* .* finding `(\w+)`\r?$/gm)].flatMap(([, id]) => id ?? []);
}

function excerptOf(finding: Finding): string {
  if (!finding.excerpt?.lines.length) return "";
  const { start, lines } = finding.excerpt;
  const gutter = String(start + lines.length - 1).length;
  const row = (mark: string, label: string, text: string): string =>
    `${mark} ${label.padStart(gutter)} │ ${clip(text.trimEnd(), LONGEST_CODE_LINE)}`;
  const rows = lines.flatMap((text, index) => {
    const label = String(start + index);
    if (start + index !== finding.line) return row(" ", label, text);
    return [row(">", label, text), ...mutatedLine(finding).map((mutant) => row("~", "", mutant))];
  });
  return fenced(rows.join("\n"));
}
