import type { DiffFile } from "../core/diff.ts";
import type { Verdict } from "../core/verdict.ts";
import { headlineOf } from "./headline.ts";
import { changeSection } from "./html/change.ts";
import { documentOf } from "./html/document.ts";
import { gatesSection } from "./html/gates.ts";
import { lanesSection } from "./html/lanes.ts";
import { html } from "./html/markup.ts";
import { masthead } from "./html/masthead.ts";
import { bullets, type PageSection, sectionOf } from "./html/parts.ts";
import { reviewSection } from "./html/review.ts";
import { summary } from "./html/summary.ts";
import { waiversSection } from "./html/waivers.ts";

/** The verdict as one page that needs no other file. Without a diff, findings are shown on their excerpts. */
export function renderHtml(verdict: Verdict, diff: readonly DiffFile[] | undefined): string {
  const sections = [
    notesSection(verdict),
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

function notesSection({ notes }: Verdict): PageSection | undefined {
  return notes.length > 0 ? { id: "notes", title: "Notes", body: bullets(notes) } : undefined;
}
