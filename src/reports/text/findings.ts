import type { Excerpt, Finding } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { clip, count, listSome, squeeze } from "../../core/text.ts";
import { sanitizeLine, sanitizeLines } from "../sanitize.ts";
import { witnessLine } from "../witness.ts";
import { type AnnotationLevel, evidenceLine, levelOf, mutatedLine, place } from "../wording.ts";
import { hanging, paint, spaced, type TerminalStyle, type TerminalTone } from "./style.ts";

/** How many findings are shown in full, and how many more get a brief entry. The rest are counted. */
interface FindingLimits {
  full: number;
  brief: number;
}

const ROOM_FOR_BLOCKING: FindingLimits = { full: 20, brief: Number.POSITIVE_INFINITY };
const ROOM_FOR_MINOR: FindingLimits = { full: 5, brief: 15 };
const ROOM_BESIDE_BLOCKING: FindingLimits = { full: 2, brief: 5 };

export const TONES: Record<AnnotationLevel, TerminalTone> = { error: "red", warning: "yellow", note: "dim" };

const EXAMPLES_OF_A_RULE = 2;
const LONGEST_REPEATED_ISSUE = 200;
const MOST_DETAIL_LINES = 30;
const LONGEST_DETAIL_LINE = 400;
const NARROWEST_CODE = 60;
export const INDENT = "     ";

export function findingSections(findings: Finding[], style: TerminalStyle): string[] {
  const blocking = findings.filter((finding) => finding.blocking);
  const minor = findings.filter((finding) => !finding.blocking);
  return spaced([
    section("Blocking", blocking, ROOM_FOR_BLOCKING, style),
    section("Not blocking", minor, blocking.length > 0 ? ROOM_BESIDE_BLOCKING : ROOM_FOR_MINOR, style),
  ]);
}

/** `file:line`, which terminals and editors turn into a link. */
export function placeOf(where: { file: string; line: number }): string {
  return sanitizeLine(place(where));
}

function section(title: string, findings: Finding[], room: FindingLimits, style: TerminalStyle): string[] {
  if (findings.length === 0) return [];
  const repeats = repeatsIn(findings);
  const repeated = new Set([...repeats.values()].flat());
  const leading = findings.filter((finding) => !repeated.has(finding));
  // Repeats get the room that is left, so that they crowd out nothing else.
  const ranked = [...leading, ...repeated];
  const shown = room.full + room.brief;
  const listed = new Set(ranked.slice(0, shown));
  const repeatsOf = (example: Finding): string[] =>
    repeatLines(example, repeats.get(example)?.filter((finding) => listed.has(finding)) ?? [], style);
  return spaced([
    [paint(style, "bold", `${title} (${findings.length})`)],
    ...leading.slice(0, room.full).flatMap((finding) => [inFull(finding, style), repeatsOf(finding)]),
    leading.slice(room.full, shown).flatMap((finding) => [...inBrief(finding, style), ...repeatsOf(finding)]),
    tally(ranked.slice(shown), style),
  ]);
}

/** The findings that follow the first few of one gate and rule, by the last of those examples. */
function repeatsIn(findings: Finding[]): Map<Finding, Finding[]> {
  // A reviewer's findings may share a rule, but each makes an argument of its own.
  const mechanical = findings.filter(({ gate }) => gate !== "review");
  const repeats = new Map<Finding, Finding[]>();
  for (const alike of groupBy(mechanical, ({ gate, rule }) => `${gate} ${rule}`).values()) {
    const [example, ...rest] = alike.slice(EXAMPLES_OF_A_RULE - 1);
    if (example && rest.length > 1) repeats.set(example, rest);
  }
  return repeats;
}

function repeatLines(example: Finding, repeats: Finding[], style: TerminalStyle): string[] {
  if (repeats.length === 0) return [];
  const isOneIssue = repeats.every(({ issue }) => issue === example.issue);
  return [
    ...hanging(style, "  ", `… and ${repeats.length} more of ${example.gate} · ${example.rule}:`),
    ...repeats.map((finding) => {
      const issue = isOneIssue ? "" : clip(sanitizeLine(squeeze(finding.issue)), LONGEST_REPEATED_ISSUE);
      return `${heading(finding, style, [finding.id])}  ${issue}`;
    }),
  ];
}

export function inFull(finding: Finding, style: TerminalStyle): string[] {
  return [heading(finding, style), ...explanation(finding, style)];
}

/** All that follows a finding's heading. */
export function explanation(finding: Finding, style: TerminalStyle): string[] {
  const { evidence, suggestion, fix } = finding;
  const witness = witnessLine(finding, NARROWEST_CODE);
  return [
    ...hanging(style, INDENT, finding.issue),
    ...(finding.excerpt ? excerptLines(finding, finding.excerpt, style) : []),
    ...(witness ? [INDENT + sanitizeLine(witness)] : []),
    ...(finding.detail ? detailLines(finding.detail, style) : []),
    ...(evidence ? hanging(style, INDENT, evidenceLine(evidence)) : []),
    ...(suggestion ? hanging(style, `${INDENT}→ `, suggestion) : []),
    ...(fix ? detailLines(fix.replacement, style, "+") : []),
  ];
}

function inBrief(finding: Finding, style: TerminalStyle): string[] {
  const issue = sanitizeLine(squeeze(finding.issue));
  return [
    heading(finding, style),
    INDENT + clip(issue, Math.max(style.width - INDENT.length, NARROWEST_CODE)),
  ];
}

function heading(
  finding: Finding,
  style: TerminalStyle,
  names = [finding.gate, finding.rule, finding.id],
): string {
  const severity = paint(style, TONES[levelOf(finding)], finding.severity);
  const where = paint(style, "cyan", placeOf(finding));
  const labels = sanitizeLine(names.join(" · "));
  return `  ${severity} ${where}  ${paint(style, "dim", labels)}`;
}

function excerptLines(finding: Finding, excerpt: Excerpt, style: TerminalStyle): string[] {
  const gutter = String(excerpt.start + excerpt.lines.length - 1).length;
  const room = Math.max(style.width - INDENT.length - gutter - " > │ ".length, NARROWEST_CODE);
  const broken = mutatedLine(finding);
  const lines = dedent([...excerpt.lines, ...broken].map((line) => sanitizeLines(line).join("")));
  const rowOf = (label: string, code: string): string =>
    `${label.padStart(gutter)} │ ${clip(code, room)}`.trimEnd();
  const mutant = lines
    .splice(excerpt.lines.length)
    .map((code) => `${INDENT}${paint(style, "red", `~ ${rowOf("", code)}`)}`);
  return lines.flatMap((code, index) => {
    const number = excerpt.start + index;
    const row = rowOf(String(number), code);
    if (number === finding.line)
      return [`${INDENT}${paint(style, TONES[levelOf(finding)], ">")} ${row}`, ...mutant];
    return `${INDENT}  ${paint(style, "dim", row)}`;
  });
}

function dedent(lines: string[]): string[] {
  const margins = lines.filter((line) => line !== "").map((line) => line.length - line.trimStart().length);
  const margin = Math.min(...margins);
  return lines.map((line) => line.slice(margin));
}

/** Long output loses its middle: some tools put the cause first, and others last. */
function detailLines(detail: string, style: TerminalStyle, mark = "┆"): string[] {
  const lines = sanitizeLines(detail.replace(/^[\r\n]+/, "").trimEnd());
  const extra = lines.length - MOST_DETAIL_LINES;
  if (extra > 1) lines.splice(MOST_DETAIL_LINES / 2, extra, `… ${count(extra, "more line")} in --json`);
  return lines.map((line) => `${INDENT}${paint(style, "dim", mark)} ${clip(line, LONGEST_DETAIL_LINE)}`);
}

function tally(findings: Finding[], style: TerminalStyle): string[] {
  if (findings.length === 0) return [];
  const rules = [...groupBy(findings, ({ rule }) => rule)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([rule, { length }]) => `${length} ${rule}`);
  return hanging(style, "  ", `… and ${findings.length} more (${listSome(rules)}). --json lists them all.`);
}
