import type { DiffFile, DiffLine } from "../../core/diff.ts";
import { count } from "../../core/text.ts";
import { formatNumber } from "../wording.ts";
import { findingOf } from "./finding.ts";
import type { FileListing, ListingRow } from "./listing.ts";
import { type HtmlContent, html, type Markup, revealed } from "./markup.ts";
import { withMutantsMarked } from "./mutant.ts";
import { badge, toneOf } from "./parts.ts";

/** The browser lays out a slice only when it nears the screen. styles/listing.css estimates its height. */
const SLICE_LINES = 40;
const LONGEST_LINE = 1000;

const SIGNS: Record<DiffLine["sign"], (text: HtmlContent) => Markup> = {
  "+": (text) => html`<ins>${text}</ins>`,
  "-": (text) => html`<del>${text}</del>`,
  " ": (text) => html`<span>${text}</span>`,
};

export function fileOf(
  listing: FileListing,
  { isOpen, hasDiff }: { isOpen: boolean; hasDiff: boolean },
): Markup {
  const { path, diff, findings, unplaced, passages, omitted } = listing;
  const [gravest] = findings;
  const isEmpty = diff?.hunks.length === 0 && findings.length === 0;
  const standing = diff ? statusOf(diff) : hasDiff && "not in the diff";
  return html`
    <details class="file" ${isOpen && !isEmpty && html`open`}>
      <summary>
        <h3>${revealed(path)}${path === "" && "The whole change"}</h3>
        <span class="faint">${standing}</span>
        ${gravest && badge(toneOf(gravest), count(findings.length, "finding"))}
        ${diff && sizeOf(diff)}
      </summary>
      ${unplaced.map((finding) => findingOf(finding))}
      ${passages.map((rows) => html`<div class="passage">${slicesOf(rows)}</div>`)}
      ${omitted > 0 && html`<p class="omitted">${count(omitted, "line")} not shown.</p>`}
      ${isEmpty && html`<p class="omitted">No lines to show.</p>`}
    </details>`;
}

function statusOf({ status, kind, previousPath }: DiffFile): string {
  const what = previousPath === undefined ? status : `renamed from ${previousPath}`;
  return kind === "text" ? what : `${kind}, ${what}`;
}

function sizeOf({ hunks }: DiffFile): HtmlContent {
  if (hunks.length === 0) return undefined;
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const total = (wanted: string): string => formatNumber(lines.filter(({ sign }) => sign === wanted).length);
  return html`<span class="size"><span class="good">+${total("+")}</span> <span class="bad">−${total("-")}</span></span>`;
}

function slicesOf(rows: readonly ListingRow[]): HtmlContent {
  if (rows.length <= SLICE_LINES) return rows.map(rowOf);
  return Array.from({ length: Math.ceil(rows.length / SLICE_LINES) }, (_, index) => {
    const slice = rows.slice(index * SLICE_LINES, (index + 1) * SLICE_LINES);
    return html`<div class="slice">${slice.map(rowOf)}</div>`;
  });
}

/** Numbers and signs are drawn by the styles, so that copied code is only code. */
function rowOf({ sign, text, base, head, findings }: ListingRow): HtmlContent {
  const [gravest] = findings;
  const rest = text.length - LONGEST_LINE;
  const shown = SIGNS[sign]([
    withMutantsMarked(text.slice(0, LONGEST_LINE), findings),
    rest > 0 && html` <span class="faint">… ${count(rest, "more character")}</span>`,
  ]);
  return [
    html`<div class="line${gravest && ` noted ${toneOf(gravest)}`}" data-base="${base}" data-head="${head}">${shown}</div>`,
    findings.map((finding) => findingOf(finding, text)),
  ];
}
