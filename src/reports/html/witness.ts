import type { Witness } from "../../core/behaviour/witness.ts";
import type { Finding } from "../../core/finding.ts";
import { abridge, sharedLength } from "../witness.ts";
import { html, type Markup, revealed } from "./markup.ts";
import type { DefinitionRow } from "./parts.ts";

const LONGEST_VALUE = 1000;
/** Results that share less than this are told apart at a glance. */
const LEAST_SHARED = 8;

/** A witness's rows on a finding's card. */
export function witnessRows({ gate, witness }: Finding): DefinitionRow[] {
  if (!witness) return [];
  const { call, before, after } = partsOf(witness, LONGEST_VALUE);
  const isMutant = gate === "mutation";
  return [
    [witness.source === "test" ? "Old test" : "Call", call],
    [isMutant ? "Gives" : "Before", before],
    [isMutant ? "Mutant gives" : "After", after],
  ];
}

/** The call and its two results, each with the part marked in which it differs from the other. */
export function partsOf(witness: Witness, room: number): Record<"call" | "before" | "after", Markup> {
  const { call, before, after } = abridge(witness, room);
  const opening = sharedLength(before, after);
  const reversed = (text: string): string => [...text.slice(opening)].reverse().join("");
  const ending = sharedLength(reversed(before), reversed(after));
  const marked = (text: string): Markup => {
    const end = text.length - ending;
    if (opening + ending < LEAST_SHARED || end === opening) return html`${revealed(text)}`;
    const [lead, middle, tail] = [text.slice(0, opening), text.slice(opening, end), text.slice(end)].map(
      revealed,
    );
    return html`${lead}<mark>${middle}</mark>${tail}`;
  };
  return {
    call: html`<span class="value">${revealed(call)}</span>`,
    before: html`<del class="value">${marked(before)}</del>`,
    after: html`<ins class="value">${marked(after)}</ins>`,
  };
}
