import type { Table } from "../../core/table.ts";
import { html, revealed } from "./markup.ts";
import { iconOf, type PageSection } from "./parts.ts";

export function tableSection({ title, headings, rows }: Table): PageSection {
  const id = title.toLowerCase();
  const lines = rows.map(
    ({ cells: [first = "", ...rest], isSound }) => html`
      <tr class="${isSound ? "good" : "bad"}">
        <th scope="row">${iconOf(isSound ? "PASS" : "FAIL")}${revealed(first)}</th>
        ${rest.map((cell) => html`<td>${revealed(cell)}</td>`)}
      </tr>`,
  );
  return {
    id,
    title,
    body: html`
      <table class="chain" aria-labelledby="${id}-title">
        <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
        <tbody>${lines}</tbody>
      </table>`,
  };
}
