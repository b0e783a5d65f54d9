import { groupBy } from "../../core/lists.ts";
import type { AdviceTier, AdvisoryItem, LaneRecords } from "../../core/review/advisory.ts";
import type { DroppedClaim, PassRecord } from "../../core/review/summary.ts";
import type { Verdict } from "../../core/verdict.ts";
import { advisoryStatus, droppedIn, formatNumber, outcomeOf, reviewEffort } from "../wording.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";
import {
  badge,
  type DefinitionRow,
  entries,
  facts,
  type HtmlTone,
  output,
  type PageSection,
  placeOf,
  prose,
} from "./parts.ts";

const LANES: readonly (keyof LaneRecords)[] = ["prose", "overseer", "shadow"];
const TONES: Record<AdviceTier, HtmlTone> = {
  "MUST-ADDRESS": "warn",
  "SHOULD-CONSIDER": "info",
  NOTE: "quiet",
};

export function reviewSection(verdict: Verdict): PageSection {
  const section = { id: "review", title: "Review" };
  const { review } = verdict;
  if (!review) return { ...section, body: html`<p class="absent">${prose(whyUnreviewed(verdict))}</p>` };
  const { passes = [], accepted = [], learned = [], warnings } = review;
  return {
    ...section,
    aside: reviewEffort(review),
    body: [
      passes.length > 0 ? passTable(passes) : html`<p class="absent">No pass was finished on this code.</p>`,
      entries("Claims that did not hold up", droppedIn(review).map(claimOf)),
      entries("Fixed since an earlier round", accepted.map(claimOf)),
      entries("Notes on the review", warnings.map(prose)),
      entries('Facts that "proofmark learn" would keep', learned.map(prose)),
    ],
  };
}

function whyUnreviewed({ gates }: Verdict): string {
  const row = gates.find(({ gate }) => gate === "review");
  return `No review ran: ${row ? outcomeOf(row) : "it was not part of this run"}`.replace(/\.?$/, ".");
}

function passTable(passes: readonly PassRecord[]): Markup {
  const cycles = [...groupBy(passes, ({ cycle }) => cycle)].map(([cycle, own]) => {
    const heading = html`<th scope="rowgroup" rowspan="${own.length}">${cycle}</th>`;
    return html`<tbody>${own.map((pass, index) => html`<tr>${index === 0 && heading}${cellsOf(pass)}</tr>`)}</tbody>`;
  });
  return html`
    <table class="passes" aria-label="Cycles and passes">
      <thead><tr>
        <th>Cycle</th><th>Pass</th><th>Model</th><th class="lenses">Lenses</th>
        <th class="number">Claims</th><th class="number">Tokens</th>
      </tr></thead>
      ${cycles}
    </table>`;
}

function cellsOf({ pass, model, lenses, claims, tokens }: PassRecord): Markup {
  const spent = tokens.input + tokens.output;
  return html`
    <td>${pass}</td><td>${model}</td><td class="lenses">${lenses.join(", ")}</td>
    <td class="number">${claims}</td><td class="number">${spent > 0 ? formatNumber(spent) : "–"}</td>`;
}

function claimOf(claim: DroppedClaim): HtmlContent {
  return html`
    <p class="labels">${placeOf(claim)}</p>
    <p>${prose(claim.issue)}</p>
    <p class="reason">${prose(claim.reason)}</p>`;
}

/** The status of each lane that had something to do, then its advice. What the shadow lane found is never shown. */
export function lanesSection({ review }: Verdict): PageSection | undefined {
  const statuses = LANES.flatMap((lane): DefinitionRow[] => {
    const record = review?.lanes?.[lane];
    return record && !record.idle ? [[lane, prose(advisoryStatus(record))]] : [];
  });
  if (statuses.length === 0 && !review?.advisory.length) return undefined;
  return {
    id: "advice",
    title: "Advice",
    aside: "from lanes that never block, and are not verified",
    body: [facts(statuses), entries("Remarks", (review?.advisory ?? []).map(remarkOf))],
  };
}

function remarkOf({ id, lane, tier, issue, file, line, quote }: AdvisoryItem): Markup {
  return html`
    <p class="labels">
      ${badge(TONES[tier], tier)} <span>${lane} · ${id}</span> ${file !== undefined && placeOf({ file, line })}
    </p>
    <p>${prose(issue)}</p>
    ${quote && output(quote)}`;
}
