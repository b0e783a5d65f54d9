import type { AdviceTier, AdvisoryItem, LaneRecords } from "../../core/review/advisory.ts";
import type { Verdict } from "../../core/verdict.ts";
import { advisoryStatus } from "../wording.ts";
import { html, type Markup } from "./markup.ts";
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

/** Each lane's status, then its advice. What the shadow lane found is never shown. */
export function lanesSection({ review }: Verdict): PageSection {
  const statuses = LANES.map((lane): DefinitionRow => {
    const record = review?.lanes?.[lane];
    return [lane, record ? prose(advisoryStatus(record)) : "absent. The lanes run only after a review."];
  });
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
