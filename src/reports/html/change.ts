import type { DiffFile } from "../../core/diff.ts";
import type { Finding } from "../../core/finding.ts";
import { groupBy, sumOf } from "../../core/lists.ts";
import { count } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { formatNumber } from "../wording.ts";
import { fileOf } from "./file.ts";
import { type FileListing, listingsOf, MOST_LINES } from "./listing.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";
import type { PageSection } from "./parts.ts";

/** In a longer diff, files without findings start folded. */
const SHORT_DIFF_LINES = 400;

const NO_DIFF =
  "The diff is unavailable: git could not give the two trees where this page was made. " +
  "Findings are shown on the lines that were recorded with them.";

/** The diff, with every finding on its line. */
export function changeSection(verdict: Verdict, diff: readonly DiffFile[] | undefined): PageSection {
  const { findings, change } = verdict;
  const listings = listingsOf(findings, diff ?? []);
  const isShort = listings.flatMap(({ passages }) => passages.flat()).length <= SHORT_DIFF_LINES;
  const blocking = findings.filter((finding) => finding.blocking).length;
  const tally = `${count(findings.length, "finding")}, ${formatNumber(blocking)} blocking`;
  const notices = diff ? [...onScope(change.files, diff), ...onLength(listings)] : [NO_DIFF];
  return {
    id: "findings",
    title: "Findings",
    aside: findings.length > 0 ? tally : "none",
    body: [
      notices.map((notice) => html`<p class="notice">${notice}</p>`),
      findings.length > 0 && filtersFor(findings),
      listings.map((listing) =>
        fileOf(listing, { isOpen: isShort || listing.findings.length > 0, hasDiff: diff !== undefined }),
      ),
    ],
  };
}

function onScope(judged: number, diff: readonly DiffFile[]): string[] {
  if (diff.length <= judged) return [];
  return [
    `The trees differ in ${count(diff.length, "file")}, of which this run judged ${formatNumber(judged)}.`,
  ];
}

function onLength(listings: readonly FileListing[]): string[] {
  const omitted = sumOf(listings, (listing) => listing.omitted);
  if (omitted === 0) return [];
  const limits = `${formatNumber(MOST_LINES.file)} lines of a file and ${formatNumber(MOST_LINES.page)} in all`;
  return [`Not shown: ${count(omitted, "line")} of the diff. The page holds ${limits}, and every finding.`];
}

/** The form that browser/filters.ts obeys. A box's name is the `data-` attribute of a card that it tests. */
function filtersFor(findings: readonly Finding[]): Markup {
  const blocking = findings.filter((finding) => finding.blocking).length;
  return html`
    <form id="filters" class="scripted" role="search" aria-label="Filter the findings" autocomplete="off">
      <input type="search" id="search" placeholder="Search" aria-label="Search the findings" aria-keyshortcuts="/">
      ${box("blocking", "true", "Blocking only", blocking)}
      ${boxes(findings, "severity", "Severity")}
      ${boxes(findings, "gate", "Gate")}
      <div class="steps">
        <button type="button" id="clear">Clear</button>
        <output id="tally"></output>
        <button type="button" id="previous" aria-label="Previous finding" aria-keyshortcuts="k">↑</button>
        <button type="button" id="next" aria-label="Next finding" aria-keyshortcuts="j">↓</button>
      </div>
    </form>
    <p id="no-match" class="notice" hidden>No finding matches the filters.</p>`;
}

function boxes(findings: readonly Finding[], name: "severity" | "gate", label: string): HtmlContent {
  const groups = [...groupBy(findings, (finding) => finding[name])].sort(([a], [b]) => a.localeCompare(b));
  const all = groups.map(([value, alike]) => box(name, value, value, alike.length));
  return html`<fieldset aria-label="${label}">${all}</fieldset>`;
}

function box(name: string, value: string, label: string, total: number): Markup {
  const input = html`<input type="checkbox" class="unshown" name="${name}" value="${value}">`;
  return html`<label>${input}${label} <span>${formatNumber(total)}</span></label>`;
}
