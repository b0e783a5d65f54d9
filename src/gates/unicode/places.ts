import type { FileVersion } from "../../core/change.ts";
import { findKinds } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";

const TOKEN_KINDS = ["code", "comment", "string"] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

/** What stands at each offset of a file. Undefined if the file is not code that can be parsed. */
export function tokenKindsIn(version: FileVersion): ((offset: number) => TokenKind) | undefined {
  const parsed = parse(version);
  if (!parsed) return undefined;
  const { strings, comments, identifiers } = parsed.language.kinds;
  const places = new Uint8Array(version.text.length);
  const paint = (kinds: readonly string[], place: TokenKind): void => {
    for (const node of findKinds(parsed.root, kinds)) {
      const { start, end } = node.range();
      places.fill(TOKEN_KINDS.indexOf(place), start.index, end.index);
    }
  };
  paint(strings, "string");
  paint(comments, "comment");
  // Last, for the names that are interpolated into a string.
  paint(identifiers, "code");
  return (offset) => TOKEN_KINDS[places[offset] ?? 0] ?? "code";
}
