import { html, type Markup } from "./markup.ts";
import type { PageSection } from "./parts.ts";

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

export function masthead(sections: readonly PageSection[]): Markup {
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
