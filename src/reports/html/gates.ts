import { groupBy } from "../../core/lists.ts";
import { count } from "../../core/text.ts";
import type { GateRow, RowResult, Verdict } from "../../core/verdict.ts";
import { outcomeOf, skippedAlike, timeOf } from "../wording.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";
import { folded, type HtmlTone, iconOf, LOOKS, type PageSection, placeOf, prose } from "./parts.ts";

/** A row for each gate that ran, then one for each reason that others did not. */
export function gatesSection({ gates }: Verdict): PageSection | undefined {
  if (gates.length === 0) return undefined;
  const ran = gates.filter(({ result }) => result !== "SKIP");
  const slowest = Math.max(1, ...ran.map(({ ms, cached }) => (cached ? 0 : ms)));
  const rows = [
    ...ran.map((row) => rowOf(row.result, row.gate, account(row), timing(row, slowest))),
    ...[...skippedAlike(gates)].map(([reason, alike]) =>
      rowOf("SKIP", alike.map(({ gate }) => gate).join(", "), prose(reason), ""),
    ),
  ];
  const tally = [...groupBy(gates, ({ result }) => result)];
  return {
    id: "gates",
    title: "Gates",
    aside: tally.map(([result, alike]) => `${alike.length} ${result.toLowerCase()}`).join(" · "),
    body: html`
      <table class="gates" aria-labelledby="gates-title">
        <thead class="unshown"><tr><th>Result</th><th>Gate</th><th>Outcome</th><th>Time</th></tr></thead>
        <tbody>${rows}</tbody>
      </table>`,
  };
}

function rowOf(result: RowResult, gate: string, outcome: HtmlContent, time: HtmlContent): Markup {
  return html`
    <tr class="${LOOKS[result].tone}">
      <td class="result">${iconOf(result)}${result}</td>
      <th scope="row">${gate}</th>
      <td class="outcome">${outcome}</td>
      <td class="time">${time}</td>
    </tr>`;
}

function account(row: GateRow): HtmlContent {
  const { faults = [], gaps = [], tools = [], leftOut = [] } = row;
  const used = tools.flatMap(({ name, version }) => (version ? `${name} ${version}` : []));
  const omitted = leftOut.map(({ file, reason }) => html`<li>${placeOf({ file })} ${reason}</li>`);
  return [
    prose(outcomeOf(row)),
    used.length > 0 && html` <span class="faint">(${used.join(", ")})</span>`,
    faults.map((fault) => caveat("bad", "Could not decide", fault)),
    gaps.map((gap) => caveat("warn", "Not checked", gap)),
    omitted.length > 0 &&
      folded(`${count(omitted.length, "file")} left out`, html`<ul class="bullets">${omitted}</ul>`),
  ];
}

function caveat(tone: HtmlTone, label: string, text: string): Markup {
  return html`<p class="caveat ${tone}"><strong>${label}.</strong> ${prose(text)}</p>`;
}

/** The page's policy forbids style attributes, so the bar's length is an attribute of a drawing. */
function timing(row: GateRow, slowest: number): Markup {
  const percent = row.cached ? 0 : Math.ceil((100 * row.ms) / slowest);
  return html`${timeOf(row)}<svg class="bar" aria-hidden="true"><rect width="${percent}%" height="100%" rx="2"/></svg>`;
}
