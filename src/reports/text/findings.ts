import type { Excerpt, Finding } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { clip, count, listSome, squeeze } from "../../core/text.ts";
import { harmless, harmlessLines } from "../harmless.ts";
import { brokenLine, evidenceLine, type Level, levelOf, place } from "../wording.ts";
import { hanging, paint, type Style, spaced, type Tone } from "./style.ts";

/** How many findings are shown in full, and how many more get a brief entry. The rest are counted. */
interface Room {
  full: number;
  brief: number;
}

const ROOM_FOR_BLOCKING: Room = { full: 20, brief: Number.POSITIVE_INFINITY };
const ROOM_FOR_MINOR: Room = { full: 5, brief: 15 };
const ROOM_BESIDE_BLOCKING: Room = { full: 2, brief: 5 };

const TONES: Record<Level, Tone> = { error: "red", warning: "yellow", note: "dim" };

const MOST_DETAIL_LINES = 30;
const LONGEST_DETAIL_LINE = 400;
const NARROWEST_CODE = 60;
const INDENT = "     ";

export function findingSections(findings: Finding[], style: Style): string[] {
  const blocking = findings.filter((finding) => finding.blocking);
  const minor = findings.filter((finding) => !finding.blocking);
  return spaced([
    section("Blocking", blocking, ROOM_FOR_BLOCKING, style),
    section("Not blocking", minor, blocking.length > 0 ? ROOM_BESIDE_BLOCKING : ROOM_FOR_MINOR, style),
  ]);
}

/** `file:line`, which terminals and editors turn into a link. */
export function placeOf(where: { file: string; line: number }): string {
  return harmless(place(where));
}

function section(title: string, findings: Finding[], room: Room, style: Style): string[] {
  if (findings.length === 0) return [];
  const shown = room.full + room.brief;
  return spaced([
    [paint(style, "bold", `${title} (${findings.length})`)],
    ...findings.slice(0, room.full).map((finding) => inFull(finding, style)),
    findings.slice(room.full, shown).flatMap((finding) => inBrief(finding, style)),
    tally(findings.slice(shown), style),
  ]);
}

export function inFull(finding: Finding, style: Style): string[] {
  const { evidence, suggestion } = finding;
  return [
    heading(finding, style),
    ...hanging(style, INDENT, finding.issue),
    ...(finding.excerpt ? excerptLines(finding, finding.excerpt, style) : []),
    ...(finding.detail ? detailLines(finding.detail, style) : []),
    ...(evidence ? hanging(style, INDENT, evidenceLine(evidence)) : []),
    ...(suggestion ? hanging(style, `${INDENT}→ `, suggestion) : []),
  ];
}

function inBrief(finding: Finding, style: Style): string[] {
  const issue = harmless(squeeze(finding.issue));
  return [
    heading(finding, style),
    INDENT + clip(issue, Math.max(style.width - INDENT.length, NARROWEST_CODE)),
  ];
}

function heading(finding: Finding, style: Style): string {
  const severity = paint(style, TONES[levelOf(finding)], finding.severity);
  const where = paint(style, "cyan", placeOf(finding));
  const labels = harmless([finding.gate, finding.rule, finding.id].join(" · "));
  return `  ${severity} ${where}  ${paint(style, "dim", labels)}`;
}

function excerptLines(finding: Finding, excerpt: Excerpt, style: Style): string[] {
  const gutter = String(excerpt.start + excerpt.lines.length - 1).length;
  const room = Math.max(style.width - INDENT.length - gutter - " > │ ".length, NARROWEST_CODE);
  const broken = brokenLine(finding);
  const lines = dedent([...excerpt.lines, ...broken].map((line) => harmlessLines(line).join("")));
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
function detailLines(detail: string, style: Style): string[] {
  const lines = harmlessLines(detail.replace(/^[\r\n]+/, "").trimEnd());
  const extra = lines.length - MOST_DETAIL_LINES;
  if (extra > 1) lines.splice(MOST_DETAIL_LINES / 2, extra, `… ${count(extra, "more line")} in --json`);
  return lines.map((line) => `${INDENT}${paint(style, "dim", "┆")} ${clip(line, LONGEST_DETAIL_LINE)}`);
}

function tally(findings: Finding[], style: Style): string[] {
  if (findings.length === 0) return [];
  const rules = [...groupBy(findings, ({ rule }) => rule)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([rule, { length }]) => `${length} ${rule}`);
  return hanging(style, "  ", `… and ${findings.length} more (${listSome(rules)}). --json lists them all.`);
}
