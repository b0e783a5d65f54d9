import type { Finding } from "../../core/finding.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { ListedWaiver } from "../../core/waiver.ts";
import { html, type Markup } from "./markup.ts";
import { badge, entries, type PageSection, placeOf, prose } from "./parts.ts";

export function waiversSection({ waivers = [], waived = [] }: Verdict): PageSection | undefined {
  if (waivers.length + waived.length === 0) return undefined;
  return {
    id: "waivers",
    title: "Waivers",
    aside: "decisions that a finding does not count",
    body: [
      entries("Added by this change", waivers.filter(({ added }) => added).map(waiverOf)),
      entries("Recorded earlier", waivers.filter(({ added }) => !added).map(waiverOf)),
      entries("Waived findings", waived.map(waivedOf)),
    ],
  };
}

function waiverOf({ id, reason, why, constraint, rule, file, issue, date, counts }: ListedWaiver): Markup {
  const labels = [rule, id, date, constraint && "also a rule for reviewers"].filter(Boolean);
  return html`
    <p class="labels">
      ${badge("info", reason)} <span>${labels.join(" · ")}</span> ${file !== undefined && placeOf({ file })}
    </p>
    ${issue && html`<p>${prose(issue)}</p>`}
    <p class="reason">${prose(why)}</p>
    ${!counts && html`<p class="caveat warn"><strong>Not counted.</strong> Under CI that takes <code>--accept-waivers</code>.</p>`}`;
}

function waivedOf(finding: Finding): Markup {
  const { severity, gate, rule, waiver, issue } = finding;
  return html`
    <p class="labels">
      ${badge("quiet", severity)} <span>${gate} · ${rule} · waiver ${waiver}</span> ${placeOf(finding)}
    </p>
    <p>${prose(issue)}</p>`;
}
