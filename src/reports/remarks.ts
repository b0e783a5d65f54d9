// What there is to say besides the findings, as plain text that each format escapes.
import { groupBy } from "../core/lists.ts";
import type { AdvisoryItem, LaneRecords } from "../core/review/advisory.ts";
import type { ReviewSummary } from "../core/review/summary.ts";
import { clip, listSome, squeeze } from "../core/text.ts";
import type { GateRow, Verdict } from "../core/verdict.ts";
import type { ListedWaiver } from "../core/waiver.ts";
import { placeOf } from "./text/findings.ts";
import { advisoryStatus, atMost, droppedIn } from "./wording.ts";

const MOST_BRIEF_ITEMS = 5;
const LONGEST_CLAIM = 100;
const LONGEST_WHY = 200;

const LANE_TITLES: Record<string, string> = {
  prose: "Check of agents' instructions",
  overseer: "Second opinion from another model",
  shadow: "Checks on trial, recorded but not shown",
} satisfies Record<keyof LaneRecords, string>;

type RemarkSection = [title: string, items: string[]];

/** Only the sections that have items. What went unchecked comes last. */
export function remarksOf(verdict: Verdict): RemarkSection[] {
  const unchecked: RemarkSection[] = [
    ["Not checked", verdict.gates.flatMap((row) => named(row, row.gaps))],
    ["Could not decide", verdict.gates.flatMap((row) => named(row, row.faults))],
  ];
  return [...asidesOf(verdict), ...unchecked.filter(([, items]) => items.length > 0)];
}

/** The remarks besides gaps and faults. */
export function asidesOf(verdict: Verdict): RemarkSection[] {
  const { gates, review, notes, waived = [], waivers = [] } = verdict;
  const short = (text: string): string => clip(squeeze(text), LONGEST_CLAIM);
  // Several passes may have made one claim.
  const fixed = [...new Set(review?.accepted?.map((claim) => `${placeOf(claim)} ${short(claim.issue)}`))];
  const dropped = droppedIn(review).map(
    (claim) => `${placeOf(claim)} ${short(claim.issue)} (${short(claim.reason)})`,
  );
  const newWaivers = waivers.filter(({ added }) => added);
  // A waiver has the id of its finding, so the line of a new one already names it.
  const waivedBefore = waived.filter(
    ({ id }) => !newWaivers.some((waiver) => waiver.counts && waiver.id === id),
  );
  const sections: RemarkSection[] = [
    ["Advice", laneLines(review)],
    ["Fixed", briefly(fixed)],
    ["Claims that did not hold up", briefly(dropped)],
    [
      "Waived",
      briefly(waivedBefore.map((finding) => `${placeOf(finding)} · ${finding.rule} · ${finding.id}`)),
    ],
    // Every one, since whoever reads the report is asked to agree to them.
    ["Waivers that this change adds", newWaivers.map(waiverLine)],
    ["Left out", briefly(gates.flatMap(leftOutFiles))],
    ["Notes", [...notes, ...briefly(review?.warnings)]],
  ];
  return sections.filter(([, items]) => items.length > 0);
}

/** The status of each lane that had something to do, then its advice. What the shadow lane found is never shown. */
function laneLines(review: ReviewSummary | undefined): string[] {
  return [
    ...Object.entries(review?.lanes ?? {})
      .filter(([, { idle }]) => !idle)
      .map(([lane, record]) => `${LANE_TITLES[lane]} (${lane}): ${advisoryStatus(record)}`),
    ...(review?.advisory ?? []).map(adviceLine),
  ];
}

function adviceLine({ id, tier, lane, file, line = 0, issue }: AdvisoryItem): string {
  const place = file === undefined ? "" : `${placeOf({ file, line })} `;
  return `${tier} (${lane}): ${place}${issue}${id ? ` [${id}]` : ""}`;
}

function waiverLine({ id, file, rule, reason, why, constraint, counts }: ListedWaiver): string {
  const subject = [file, rule, id].filter(Boolean).join(" · ");
  const marks = [reason, ...(constraint ? ["a rule for reviewers"] : [])].join(", ");
  const caveat = counts ? "" : " Not counted: under CI that takes --accept-waivers.";
  return squeeze(`${subject} (${marks}): "${clip(why, LONGEST_WHY)}"${caveat}`);
}

/** One item for each reason. */
function leftOutFiles({ gate, leftOut = [] }: GateRow): string[] {
  return [...groupBy(leftOut, ({ reason }) => reason)].map(([reason, alike]) => {
    const files = alike.map(({ file }) => placeOf({ file, line: 0 }));
    return `${gate}: ${listSome(files)} (${reason})`;
  });
}

function named(row: GateRow, texts: string[] = []): string[] {
  return texts.map((text) => `${row.gate}: ${text}`);
}

function briefly(items: string[] = []): string[] {
  return atMost(items, MOST_BRIEF_ITEMS);
}
