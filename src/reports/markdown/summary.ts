// The verdict on one screen, for a job summary or the body of a pull-request review.
import { isMereDifference } from "../../core/behaviour/finding.ts";
import type { Finding } from "../../core/finding.ts";
import { clip, count } from "../../core/text.ts";
import type { GateRow, RowResult, Verdict } from "../../core/verdict.ts";
import { headlineOf } from "../headline.ts";
import { remarksOf } from "../remarks.ts";
import {
  comparison,
  duration,
  formatNumber,
  outcomeOf,
  place,
  ranked,
  reviewEffort,
  skippedAlike,
  timeOf,
} from "../wording.ts";
import { briefBehaviour } from "./behaviour.ts";
import { bullets, joinedWithin } from "./blocks.ts";
import { code, prose, table } from "./escape.ts";
import { weightOf } from "./findings.ts";

export interface SummaryOptions {
  /** The findings to list. All, unless some are shown elsewhere. */
  findings?: readonly Finding[];
  /** In bytes. What does not fit is cut, and the summary says so. */
  room?: number;
}

export const ICONS: Record<RowResult, string> = {
  PASS: "✅",
  WARN: "⚠️",
  FAIL: "❌",
  PARTIAL: "🟡",
  SKIP: "➖",
  ERROR: "❓",
  WAITING: "⏳",
  HALTED: "🛑",
};

const MOST_ROWS = 30;
const MOST_MINOR_IN_VIEW = 5;
const LONGEST_TEXT = 400;

export function renderSummary(verdict: Verdict, options: SummaryOptions = {}): string {
  const { findings = verdict.findings, room = Number.POSITIVE_INFINITY } = options;
  return joinedWithin(summaryBlocks(verdict, findings), room);
}

/** What went unchecked comes before the other remarks, so that it is the last to be cut. */
export function summaryBlocks(verdict: Verdict, findings: readonly Finding[]): string[] {
  const { look, label, text } = headlineOf(verdict);
  const behaviour = briefBehaviour(verdict);
  return [
    `## ${ICONS[look]} Proofmark: ${label}`,
    prose(text),
    changeSummary(verdict),
    ...behaviour,
    behaviour.length > 0 ? "### Gates" : "",
    ...overview(verdict),
    ...findingTable(findings.filter((finding) => !isMereDifference(finding))),
    ...remarksOf(verdict)
      .toReversed()
      .map(([title, items]) => `**${title}**\n\n${briefList(items)}`),
  ];
}

export function changeSummary({ review }: Verdict): string {
  return review?.summary ? `**The change:** ${prose(review.summary)}` : "";
}

/** What was compared, and what each gate said. */
export function overview({ change, gates, profile, review, ms }: Verdict): string[] {
  return [
    prose(`${comparison(change)} · ${profile} profile · ${duration(ms)}`),
    change.files > 0 ? gateTable(gates) : "",
    review ? prose(`Review: ${reviewEffort(review)}`) : "",
  ];
}

function gateTable(rows: GateRow[]): string {
  const result = (name: RowResult): string => `${ICONS[name]} ${name}`;
  const ran = rows
    .filter((row) => row.result !== "SKIP")
    .map((row) => [row.gate, result(row.result), timeOf(row), short(outcomeOf(row))]);
  const skipped = [...skippedAlike(rows)].map(([reason, alike]) => {
    return [alike.map((row) => row.gate).join(", "), result("SKIP"), "", short(reason)];
  });
  return table(["Gate", "Result", "Time", "Details"], [...ran, ...skipped]);
}

/** All that block and the first few others are in view. The reader unfolds the rest. */
function findingTable(findings: readonly Finding[]): string[] {
  if (findings.length === 0) return [];
  const head = ["Severity", "Place", "Rule", "Finding"];
  const rows = ranked(findings)
    .slice(0, MOST_ROWS)
    .map((finding) => [weightOf(finding), code(place(finding)), code(finding.rule), short(finding.issue)]);
  const folded = rows.splice(findings.filter(({ blocking }) => blocking).length + MOST_MINOR_IN_VIEW);
  const title = count(folded.length, "lesser finding");
  return [
    table(head, rows),
    folded.length > 0 ? `<details><summary>${title}</summary>\n\n${table(head, folded)}\n\n</details>` : "",
    ...rest(findings),
  ];
}

function briefList(items: readonly string[]): string {
  return bullets([...items.slice(0, MOST_ROWS).map(short), ...rest(items)]);
}

function rest({ length }: readonly unknown[]): string[] {
  return length > MOST_ROWS ? [`… and ${formatNumber(length - MOST_ROWS)} more in the full report.`] : [];
}

function short(text: string): string {
  return prose(clip(text, LONGEST_TEXT));
}
