// The small pieces that several sections are made of.
import type { Finding } from "../../core/finding.ts";
import type { RowResult } from "../../core/verdict.ts";
import { type AnnotationLevel, levelOf, place } from "../wording.ts";
import { type HtmlContent, html, type Markup, revealed } from "./markup.ts";

export interface PageSection {
  id: string;
  title: string;
  /** A few words beside the title. */
  aside?: HtmlContent;
  body: HtmlContent;
}

/** A class that sets the colour of whatever is inside. */
export type HtmlTone = "good" | "warn" | "bad" | "info" | "quiet";

export type DefinitionRow = [term: string, value: HtmlContent];

/** Each result has a shape of its own, as a path on a grid of 16, so that none is told by colour alone. */
export const LOOKS: Record<RowResult, { tone: HtmlTone; shape: string }> = {
  PASS: { tone: "good", shape: "M3.5 8.5l3 3 6-7" },
  WARN: { tone: "warn", shape: "M8 3.5v5.5m0 3.4v.1" },
  FAIL: { tone: "bad", shape: "M4 4l8 8m0-8l-8 8" },
  PARTIAL: { tone: "warn", shape: "M3 9q2.5-4 5-1t5-1" },
  SKIP: { tone: "quiet", shape: "M4.5 8h7" },
  ERROR: { tone: "bad", shape: "M5.5 5.5c0-3 5-3 5 0 0 2-2.5 1.8-2.5 4m0 3v.1" },
  WAITING: { tone: "info", shape: "M6 4l4.5 4L6 12" },
  HALTED: { tone: "bad", shape: "M6 4v8m4-8v8" },
};

export function iconOf(result: RowResult): Markup {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d="${LOOKS[result].shape}"/></svg>`;
}

const TONES: Record<AnnotationLevel, HtmlTone> = { error: "bad", warning: "warn", note: "quiet" };

export function toneOf(finding: Finding): HtmlTone {
  return TONES[levelOf(finding)];
}

export function sectionOf({ id, title, aside, body }: PageSection): Markup {
  return html`
    <section id="${id}" aria-labelledby="${id}-title">
      <header><h2 id="${id}-title">${title}</h2>${aside && html`<p>${aside}</p>`}</header>
      ${body}
    </section>`;
}

/** Sentences, with what they put between backticks set as code. */
export function prose(text: string): HtmlContent {
  return text
    .split(/(?<!`)`([^`\n]+)`(?!`)/)
    .map((part, index) => (index % 2 === 1 ? code(part) : revealed(part)));
}

export function code(text: string): Markup {
  return html`<code>${revealed(text)}</code>`;
}

export function output(text: string): Markup {
  return html`<pre>${revealed(text.replace(/^[\r\n]+/, "").trimEnd())}</pre>`;
}

export function placeOf(where: { file: string; line?: number }): Markup {
  return html`<span class="place">${revealed(place(where))}</span>`;
}

export function badge(tone: HtmlTone, label: string): Markup {
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function bullets(texts: readonly string[]): Markup {
  return html`<ul class="bullets">${texts.map((text) => html`<li>${prose(text)}</li>`)}</ul>`;
}

/** Those with no value are left out. */
export function facts(all: readonly DefinitionRow[]): HtmlContent {
  const given = all.filter(([, value]) => value);
  const rows = given.map(([term, value]) => html`<dt>${term}</dt><dd>${value}</dd>`);
  return rows.length > 0 && html`<dl class="facts">${rows}</dl>`;
}

export function folded(summary: HtmlContent, body: HtmlContent): Markup {
  return html`<details><summary>${summary}</summary>${body}</details>`;
}

/** Items that each have a line of labels and some prose. Nothing, where there are none. */
export function entries(title: string, items: readonly HtmlContent[]): HtmlContent {
  const rows = items.map((item) => html`<li>${item}</li>`);
  return rows.length > 0 && html`<h3>${title}</h3><ul class="entries">${rows}</ul>`;
}
