import { createHash } from "node:crypto";
import type { DiffFile } from "../core/diff.ts";
import type { Table } from "../core/table.ts";
import type { Verdict } from "../core/verdict.ts";
import { headlineOf } from "./headline.ts";
import { behaviourSection } from "./html/behaviour.ts";
import { changeSection } from "./html/change.ts";
import { gatesSection } from "./html/gates.ts";
import { html, type Markup } from "./html/markup.ts";
import { bullets, iconOf, LOOKS, type PageSection, sectionOf } from "./html/parts.ts";
import { lanesSection, reviewSection } from "./html/review.ts";
import { summary } from "./html/summary.ts";
import { tableSection } from "./html/tables.ts";
import { waiversSection } from "./html/waivers.ts";

/** browser/keys.ts gives each its action. */
const SHORTCUTS = {
  j: "Next finding",
  k: "Previous finding",
  "/": "Search the findings",
  b: "Blocking findings only",
  Esc: "Clear the filters",
  t: "Light or dark",
  "?": "This list",
};

/** The build fills these in from browser/main.ts and styles/page.css. */
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLES: string;

/** The verdict as one page that needs no other file. Without a diff, findings are shown on their excerpts. */
export function renderHtml(verdict: Verdict, diff: readonly DiffFile[] | undefined): string {
  const sections = [
    notesSection(verdict),
    behaviourSection(verdict),
    gatesSection(verdict),
    changeSection(verdict, diff),
    reviewSection(verdict),
    lanesSection(verdict),
    waiversSection(verdict),
  ].filter((section) => section !== undefined);
  const { baseLabel, headLabel } = verdict.change;
  return documentOf(
    `${headlineOf(verdict).label} · ${baseLabel} → ${headLabel} · Proofmark`,
    html`${masthead(sections)}<main>${summary(verdict)}${sections.map(sectionOf)}</main>`,
  );
}

/** A feature's chain of evidence, as a page like a verdict's. */
export function renderDeliveryHtml(page: {
  feature: string;
  isDelivered: boolean;
  summary: string;
  notes: string[];
  tables: readonly Table[];
}): string {
  const { feature, isDelivered, tables } = page;
  const sections = [notesSection(page), ...tables.map(tableSection)].filter(
    (section) => section !== undefined,
  );
  const [look, label] = isDelivered ? (["PASS", "Delivered"] as const) : (["FAIL", "Not delivered"] as const);
  const headline = html`
    <section class="verdict" id="findings" aria-labelledby="verdict">
      <div>
        <h1 id="verdict" class="${LOOKS[look].tone}">${iconOf(look)}${label}</h1>
        <p class="lede">${feature}: ${page.summary}</p>
      </div>
    </section>`;
  return documentOf(
    `${label} · ${feature} · Proofmark`,
    html`${masthead(sections)}<main>${headline}${sections.map(sectionOf)}</main>`,
  );
}

function notesSection({ notes }: Pick<Verdict, "notes">): PageSection | undefined {
  return notes.length > 0 ? { id: "notes", title: "Notes", body: bullets(notes) } : undefined;
}

function masthead(sections: readonly PageSection[]): Markup {
  const links = sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`);
  const keys = Object.entries(SHORTCUTS).map(
    ([key, does]) => html`<dt><kbd>${key}</kbd></dt><dd>${does}</dd>`,
  );
  return html`
    <header class="masthead">
      <a class="skip" href="#findings">Skip to the findings</a>
      <p class="wordmark">Proofmark</p>
      <nav aria-label="Sections">${links}</nav>
      <div class="switches scripted">
        <button type="button" popovertarget="shortcuts">Shortcuts</button>
        <button type="button" id="theme" aria-pressed="false">Dark</button>
      </div>
      <div id="shortcuts" popover role="dialog" aria-label="Keyboard shortcuts">
        <dl class="facts">${keys}</dl>
      </div>
    </header>`;
}

/** Its policy lets the page run its own script and styles, known by their hashes, and load nothing. */
function documentOf(title: string, body: Markup): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(PAGE_SCRIPT)}`,
    `style-src ${hashOf(PAGE_STYLES)}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${html`<title>${title}</title>`}
<style>${PAGE_STYLES}</style>
<script>${PAGE_SCRIPT}</script>
</head>
<body>
${body}
</body>
</html>
`;
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
