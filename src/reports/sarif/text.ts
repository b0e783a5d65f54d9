import { clip } from "../../core/text.ts";
import { sanitizeLines } from "../sanitize.ts";

/** GitHub's limit for a rule's description. It names none for a message. */
const LONGEST_DESCRIPTION = 1024;

/** A SARIF message in which `{0}` is no placeholder and `[a](b)` no link. */
export function message(text: string, longest = LONGEST_DESCRIPTION): { text: string } {
  const plain = sanitizeLines(text).join("\n").replaceAll("](", "] (");
  const escaped = plain.replace(/[{}]/g, "$&$&");
  // A cut must not leave half of a doubled brace.
  return {
    text: wellFormed(escaped.length > longest ? clip(escaped, longest).replace(/[{}]+…$/, "…") : escaped),
  };
}

/** A path as a relative URI. A finding about no file in particular stands at the root. */
export function uriOf(file: string): string {
  return wellFormed(file).split("/").map(encodeURIComponent).join("/") || ".";
}

/** Half of a surrogate pair cannot be percent-encoded, and strict JSON parsers refuse it. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}
