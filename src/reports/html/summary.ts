import type { Finding } from "../../core/finding.ts";
import { clip, count, squeeze } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { headlineOf } from "../headline.ts";
import { duration, formatNumber, ranked } from "../wording.ts";
import { anchorOf } from "./finding.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";
import { badge, code, facts, iconOf, LOOKS, placeOf, prose } from "./parts.ts";

const MOST_LEADS = 5;
const LONGEST_LEAD = 200;
const SHORT_ID = 10;

/** The first screen: the verdict, what it is about, and a way to each thing that blocks. */
export function summary(verdict: Verdict): Markup {
  const { look, label, text } = headlineOf(verdict);
  const { change, profile, route, review, ms } = verdict;
  return html`
    <section class="verdict" aria-labelledby="verdict">
      <div>
        <h1 id="verdict" class="${LOOKS[look].tone}">${iconOf(look)}${label}</h1>
        <p class="lede">${prose(text)}</p>
        ${review?.summary && html`<p class="lede">${prose(review.summary)}</p>`}
      </div>
      ${facts([
        ["Base", side(change.baseLabel, change.base)],
        ["Head", side(change.headLabel, change.tree)],
        ["Change", `${count(change.files, "file")}, ${count(change.lines, "line")} · ${route} route`],
        ["Run", `${profile} profile · ${duration(ms)}`],
        ["Receipt", receiptOf(verdict)],
      ])}
      ${leads(ranked(verdict.findings).filter(({ blocking }) => blocking))}
    </section>`;
}

function side(label: string, tree: string): Markup {
  return html`${label} <span class="tree" title="${tree}">tree ${code(tree.slice(0, SHORT_ID))}</span>`;
}

/** The headline gives the reason. */
function receiptOf({ receipt }: Verdict): string {
  if (!receipt?.earned) return "none";
  return receipt.reason ? "earned, but not enough" : "earned";
}

function leads(blocking: readonly Finding[]): HtmlContent {
  const items = blocking.slice(0, MOST_LEADS).map(
    (finding) => html`
      <li>
        ${badge("bad", finding.severity)}
        <a href="#${anchorOf(finding)}">${prose(clip(squeeze(finding.issue), LONGEST_LEAD))}</a>
        ${placeOf(finding)}
      </li>`,
  );
  const rest = blocking.length - items.length;
  const more = rest > 0 && html`<li class="more"><a href="#findings">and ${formatNumber(rest)} more</a></li>`;
  return items.length > 0 && html`<ol class="leads" aria-label="What blocks">${items}${more}</ol>`;
}
