import { type DifferenceFinding, isMereDifference } from "../../core/behaviour/finding.ts";
import { count } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { behaviourOf } from "../behaviour.ts";
import { SOURCE_LABELS } from "../witness.ts";
import { anchorOf, weightOf } from "./finding.ts";
import { html, type Markup } from "./markup.ts";
import { code, folded, type PageSection, placeOf, prose } from "./parts.ts";
import { partsOf } from "./witness.ts";

const LONGEST_VALUE = 120;

/** What the program now does differently. Each row leads to its finding on the diff. */
export function behaviourSection(verdict: Verdict): PageSection | undefined {
  const behaviour = behaviourOf(verdict);
  if (!behaviour) return undefined;
  const { tally, differences, notCompared } = behaviour;
  const passedOver = notCompared.map(
    ({ file, name, reason }) => html`<li>${code(name)} ${placeOf({ file })} ${prose(reason)}</li>`,
  );
  return {
    id: "behaviour",
    title: "Behaviour",
    aside: tally,
    body: [
      differences.length > 0 && tableOf(differences),
      passedOver.length > 0 &&
        folded(
          `Not compared: ${count(passedOver.length, "function or test", "functions or tests")}`,
          html`<ul class="bullets">${passedOver}</ul>`,
        ),
    ],
  };
}

function tableOf(differences: readonly DifferenceFinding[]): Markup {
  return html`
    <table class="differences" aria-labelledby="behaviour-title">
      <thead><tr><th>Call</th><th>Before</th><th>After</th><th>Place</th></tr></thead>
      <tbody>${differences.map(rowOf)}</tbody>
    </table>`;
}

function rowOf(difference: DifferenceFinding): Markup {
  const { call, before, after } = partsOf(difference.witness, LONGEST_VALUE);
  return html`
    <tr>
      <th scope="row">${call}</th>
      <td data-label="Before">${before}</td>
      <td data-label="After">${after}</td>
      <td>
        <a href="#${anchorOf(difference)}">${placeOf(difference)}</a>
        ${!isMereDifference(difference) && weightOf(difference)}
        <p class="faint">${SOURCE_LABELS[difference.witness.source]}</p>
      </td>
    </tr>`;
}
