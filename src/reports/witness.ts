// A witness as every format shows it. Its texts are masked already, and each format escapes them in its own way.
import type { Witness } from "../core/behaviour/witness.ts";
import type { Finding } from "../core/finding.ts";
import { clip } from "../core/text.ts";

const LONGEST_IN_A_SENTENCE = 200;

/** What would break a line, or hide the very difference that is being shown. */
const UNSEEN = /(?! )[\p{Cc}\p{Z}\p{DI}]/gu;
const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export const SOURCE_LABELS: Record<Witness["source"], string> = {
  test: "the test as it was before the change",
  recorded: "the tests make this call",
  invented: "no test covers this",
};

/** Each part on one line of at most `room` characters. Long results are cut around where they first differ. */
export function abridge({ call, before, after, source }: Witness, room: number): Witness {
  const [was, is] = [visible(before), visible(after)];
  const longest = Math.max(was.length, is.length);
  // Some of what they share leads up to the difference, and more of it if little follows.
  const start = Math.min(sharedLength(was, is) - Math.floor(room / 3), longest - room + 1);
  const cut = (text: string): string =>
    clip(longest > room && start > 1 ? `…${text.slice(start).replace(/^\p{Surrogate}/u, "")}` : text, room);
  return {
    // The name of a whole suite already has its command in quotes.
    call:
      source === "test" && !call.startsWith('"')
        ? `"${clip(visible(call), room - 2)}"`
        : clip(visible(call), room),
    before: cut(was),
    after: cut(is),
    source,
  };
}

/** "shipping(50): 0 → 5 (no test covers this)". Undefined for a finding with no witness. */
export function witnessLine({ gate, witness }: Finding, room = LONGEST_IN_A_SENTENCE): string | undefined {
  if (!witness) return undefined;
  const { call, before, after, source } = abridge(witness, room);
  return gate === "mutation"
    ? `${call} gives ${before}, and the mutant gives ${after}`
    : `${call}: ${before} → ${after} (${SOURCE_LABELS[source]})`;
}

/** How many code units two texts open with alike, short of splitting a character. */
export function sharedLength(one: string, other: string): number {
  let length = 0;
  for (const character of one) {
    if (!other.startsWith(character, length)) break;
    length += character.length;
  }
  return length;
}

function visible(text: string): string {
  const escaped = text.replace(UNSEEN, (character) => ESCAPES[character] ?? unicodeEscape(character));
  return /^$|^ | $/.test(escaped) ? `"${escaped}"` : escaped;
}

function unicodeEscape(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, "0")}`;
}
