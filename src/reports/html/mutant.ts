import type { Finding } from "../../core/finding.ts";
import { clip } from "../../core/text.ts";
import { type HtmlContent, html, revealed } from "./markup.ts";

/** How much of the line is kept on each side of the edit. */
const AROUND = 60;
const LONGEST_EDIT = 600;

interface Span {
  start: number;
  end: number;
}

/** A line of code, with whatever a surviving mutant replaced marked. */
export function withMutantsMarked(line: string, findings: readonly Finding[]): HtmlContent {
  const spans = findings.flatMap((finding) => spanOf(finding, line) ?? []).sort((a, b) => a.start - b.start);
  const parts: HtmlContent[] = [];
  let done = 0;
  for (const { start, end } of spans) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    parts.push(revealed(line.slice(done, from)), html`<mark>${revealed(line.slice(from, end))}</mark>`);
    done = end;
  }
  return [parts, revealed(line.slice(done))];
}

/** The code as it was written, above the code as the tests met it. */
export function mutantOf(finding: Finding, line = ""): HtmlContent {
  const { original, replacement = "" } = finding;
  if (original === undefined) return undefined;
  const span = spanOf(finding, line);
  const lead = span ? line.slice(0, span.start).trimStart() : "";
  const before = revealed(lead.length > AROUND ? `…${lead.slice(-AROUND)}` : lead);
  const after = revealed(span ? clip(line.slice(span.end), AROUND) : "");
  const edit = (text: string): HtmlContent => revealed(clip(text, LONGEST_EDIT));
  return html`
    <dl class="facts mutant">
      <dt>Original</dt><dd>${before}<del>${edit(original)}</del>${after}</dd>
      <dt>Mutant</dt><dd>${before}<ins>${edit(replacement)}</ins>${after}</dd>
    </dl>`;
}

/** None where the line no longer has the code at its column, as when a secret before it is masked. */
function spanOf({ original, column = 1 }: Finding, line: string): Span | undefined {
  const [opening] = original?.split("\n") ?? [];
  const start = column - 1;
  return opening && line.startsWith(opening, start) ? { start, end: start + opening.length } : undefined;
}
