// What an agent and its user are told when a turn ends on a change that is blocked or not fully checked.
// Hosts cut long messages short.
import type { Finding } from "../../core/finding.ts";
import { hasPostponedTool, isPostponed } from "../../core/policy.ts";
import { clip, count, linesOf, listSome } from "../../core/text.ts";
import { withoutControls } from "../../reports/sanitize.ts";
import { witnessLine } from "../../reports/witness.ts";
import { faultsOf, gapsOf, place } from "../../reports/wording.ts";
import type { BriefVerdict } from "../../state/judged-changes.ts";

const MOST_LISTED = 5;
const MOST_GAPS = 3;
const MOST_DETAILED = 2;
const DETAIL_LINES = 12;
const LONGEST_VALUE = 80;

export function messageToAgent(verdict: BriefVerdict): string {
  const blocking = blockingIn(verdict);
  const problems = blocking.length > 0 ? blocking.map(describe) : faultsIn(verdict);
  const lines = [
    blocking.length > 0
      ? `this work is not done. ${count(blocking.length, "finding")} would block it:`
      : "this work could not be checked:",
    ...problems.slice(0, MOST_LISTED).map((problem) => `- ${problem}`),
    'Fix the cause without weakening a test or a check, then end your turn again. "proofmark report" has it all.',
    "If it is not yours, or you cannot fix it, stop and tell the user so.",
  ];
  return withoutControls(lines.join("\n"));
}

export function messageToPerson(verdict: BriefVerdict): string {
  return withoutControls(`the agent stopped ${describeState(verdict)} Run "proofmark" for the whole report.`);
}

function describeState(verdict: BriefVerdict): string {
  const [first, ...others] = blockingIn(verdict);
  const more = others.length > 0 ? ` There ${others.length > 1 ? "are" : "is"} ${others.length} more.` : "";
  if (first) return `with its work blocked. ${place(first)}: ${clip(first.issue, 200)}${more}`;
  const [fault] = faultsIn(verdict);
  if (fault) return `with its work unchecked. ${fault}`;
  if (hasPostponedTool(verdict.gates))
    return `before these gates had run: ${listSome(verdict.gates.filter(isPostponed).map(({ gate }) => gate))}.`;
  const gaps = verdict.gates.flatMap(gapsOf).map((gap) => `${clip(gap, 200).replace(/\.$/, "")}.`);
  const unlisted = gaps.length > MOST_GAPS ? [`And ${gaps.length - MOST_GAPS} more.`] : [];
  return ["with part of its work unchecked.", ...gaps.slice(0, MOST_GAPS), ...unlisted].join(" ");
}

function blockingIn({ findings }: BriefVerdict): Finding[] {
  return findings.filter(({ blocking }) => blocking);
}

function faultsIn({ gates }: BriefVerdict): string[] {
  return gates
    .flatMap((row) => (row.result === "ERROR" ? faultsOf(row) : []))
    .map((fault) => clip(fault, 600));
}

function describe(finding: Finding, index: number): string {
  const { issue, suggestion, detail = "" } = finding;
  const shown = index < MOST_DETAILED ? linesOf(detail).filter((line) => line.trim()) : [];
  const output = shown.slice(0, DETAIL_LINES).map((line) => `    ${clip(line, 160)}`);
  const witness = witnessLine(finding, LONGEST_VALUE);
  const said = clip(`${place(finding)}: ${issue} ${suggestion}`, 400);
  return [said, ...(witness ? [`    ${witness}`] : []), ...output].join("\n");
}
