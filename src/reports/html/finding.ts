import type { Finding } from "../../core/finding.ts";
import { count, linesOf } from "../../core/text.ts";
import { EVIDENCE_LABELS, place } from "../wording.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";
import { mutantOf } from "./mutant.ts";
import { badge, code, type DefinitionRow, facts, folded, output, placeOf, prose, toneOf } from "./parts.ts";
import { witnessRows } from "./witness.ts";

const LONGEST_OPEN_DETAIL = 16;

export function anchorOf({ id }: Finding): string {
  return `finding-${id}`;
}

export function weightOf(finding: Finding): Markup {
  const { severity, blocking } = finding;
  return badge(toneOf(finding), blocking ? `${severity} · blocking` : severity);
}

/** A finding's card. `line` is the text of the line that it is on. The filters read its `data-` attributes. */
export function findingOf(finding: Finding, line?: string): Markup {
  const { id, severity, gate, rule, blocking, issue, detail, evidence, suggestion } = finding;
  const tone = toneOf(finding);
  return html`
    <article class="finding ${tone}" id="${anchorOf(finding)}" tabindex="-1"
      aria-label="${severity} ${rule}, ${place(finding)}"
      data-severity="${severity}" data-gate="${gate}" data-blocking="${String(blocking)}">
      <p class="labels">
        ${weightOf(finding)}
        <span>${gate} · ${rule}</span>
        <a href="#${anchorOf(finding)}">${placeOf(finding)} · ${id}</a>
      </p>
      <p class="issue">${prose(issue)}</p>
      ${mutantOf(finding, line)}
      ${facts(witnessRows(finding))}
      ${detail && detailOf(detail)}
      ${facts([
        [evidence ? EVIDENCE_LABELS[evidence.status] : "", evidence && prose(evidence.text)],
        [finding.original === undefined ? "To do" : "Missing test", suggestion && prose(suggestion)],
        ["Replacement", finding.fix && output(finding.fix.replacement)],
      ])}
      ${probeOf(finding)}${originOf(finding)}
    </article>`;
}

function detailOf(detail: string): Markup {
  const { length } = linesOf(detail);
  return length > LONGEST_OPEN_DETAIL
    ? folded(`Output, ${count(length, "line")}`, output(detail))
    : output(detail);
}

function probeOf({ probe }: Finding): HtmlContent {
  if (!probe) return undefined;
  return folded(
    "The test that reproduced it",
    facts([
      ...Object.entries(probe.files).map(
        ([file, text]): DefinitionRow => ["File", [placeOf({ file }), output(text)]],
      ),
      ["Command", code(probe.command.join(" "))],
      ["Failure", probe.failure ? output(probe.failure) : undefined],
    ]),
  );
}

function originOf(finding: Finding): HtmlContent {
  const { passes = [], confidence, cappedFrom } = finding;
  const origin = facts([
    ["Model", finding.model],
    ["Lens", finding.lens],
    ["Dimension", finding.dimension],
    ["Reach", finding.reachability],
    ["Confidence", confidence < 1 && `${Math.round(confidence * 100)}%`],
    ["Lowered", cappedFrom && `from ${cappedFrom}`],
    ["Deferred", finding.deferred && "It would have blocked in round 1."],
  ]);
  return passes.length > 0 ? folded(`Raised by ${passes.join(", ")}`, origin) : origin;
}
