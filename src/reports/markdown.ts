import { groupBy } from "../core/lists.ts";
import { count } from "../core/text.ts";
import type { GateRow, Verdict } from "../core/verdict.ts";
import type { ListedWaiver } from "../core/waiver.ts";
import { headlineOf, receiptSentences } from "./headline.ts";
import { behaviourSection } from "./markdown/behaviour.ts";
import { bullets, joined, section, tableIfAny } from "./markdown/blocks.ts";
import { code, prose } from "./markdown/escape.ts";
import { groupBySeverity, type SeverityGroup, severitySection } from "./markdown/findings.ts";
import { reviewSections } from "./markdown/review.ts";
import { changeSummary, ICONS, overview } from "./markdown/summary.ts";
import { faultsOf, gapsOf, place } from "./wording.ts";

/** The whole verdict as a document to keep. Nothing is left out for length. */
export function renderMarkdown(verdict: Verdict): string {
  const grades = groupBySeverity(verdict.findings);
  return joined([
    "# Proofmark report",
    ...summary(verdict, grades),
    ...behaviourSection(verdict),
    ...grades.flatMap(severitySection),
    ...reviewSections(verdict, grades),
    ...waiverSections(verdict),
    ...section("## Left out", [bullets(verdict.gates.flatMap(leftOutItems))]),
    ...receipt(verdict),
  ]);
}

function summary(verdict: Verdict, grades: readonly SeverityGroup[]): string[] {
  const { gates, notes } = verdict;
  const { look, label, text } = headlineOf(verdict);
  return [
    "## Summary",
    `${ICONS[look]} **${label}.** ${prose(text)}`,
    changeSummary(verdict),
    grades.map(({ title, numbered }) => `${title}: ${numbered.length}`).join(" · "),
    ...overview(verdict),
    ...section("### Could not decide", [bullets(gates.flatMap(faultsOf).map(prose))]),
    ...section("### Not checked", [bullets(gates.flatMap(gapsOf).map(prose))]),
    ...section("### Notes", [bullets(notes.map(prose))]),
  ];
}

function waiverSections({ waivers = [], waived = [] }: Verdict): string[] {
  const waiverRows = waivers.map((waiver) => [
    code(waiver.id),
    [waiver.file, waiver.rule].flatMap((part) => (part ? code(part) : [])).join(" · "),
    prose(`${waiver.reason}: ${waiver.why}`),
    standingOf(waiver),
  ]);
  const findingRows = waived.map((finding) => [
    code(finding.waiver ?? finding.id),
    finding.severity,
    code(place(finding)),
    prose(finding.issue),
  ]);
  return [
    ...section("## Waivers", [tableIfAny(["Waiver", "For", "Why", "Standing"], waiverRows)]),
    ...section("## Waived findings", [tableIfAny(["Waiver", "Severity", "Place", "Finding"], findingRows)]),
  ];
}

function standingOf({ added, counts, applied, constraint }: ListedWaiver): string {
  const marks = [
    added && "**added by this change**",
    applied && "applied",
    constraint && "a rule for reviewers",
    !counts && "not counted: under CI that takes `--accept-waivers`",
  ];
  return marks.filter(Boolean).join("; ");
}

function leftOutItems({ gate, leftOut = [] }: GateRow): string[] {
  return [...groupBy(leftOut, ({ reason }) => reason)].map(([reason, alike]) => {
    const files = alike.map(({ file }) => code(file)).join(", ");
    return `${prose(`${gate}, ${count(alike.length, "file")} (${reason}):`)} ${files}`;
  });
}

function receipt(verdict: Verdict): string[] {
  const { base, tree } = verdict.change;
  const [outcome = "No receipt: only a whole run that passes a change earns one."] =
    receiptSentences(verdict);
  return ["## Receipt", prose(outcome), bullets([`Base tree: ${code(base)}`, `Judged tree: ${code(tree)}`])];
}
