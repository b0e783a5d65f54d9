import type { Finding } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { formatNumber } from "../wording.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";

/** The form that browser/filters.ts obeys. A box's name is the `data-` attribute of a card that it tests. */
export function filtersFor(findings: readonly Finding[]): Markup {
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
