import type { Finding } from "../../../core/finding.ts";
import type { Claim } from "../../../core/review/claim.ts";
import { linesOf } from "../../../core/text.ts";

const MASKED = "[masked]";

/**
 * A claim's replacement as an edit to whole lines of `text`, the head's version of its file. A person may apply it
 * unread, so there is none unless the quote stands there exactly, and once.
 */
export function fixOf({ line, quote, replacement = "" }: Claim, text: string): Finding["fix"] {
  const [old, mended] = [quote.trimEnd(), replacement.trimEnd()];
  const endLine = line + linesOf(old).length - 1;
  const lines = linesOf(text).slice(line - 1, endLine);
  const [before = "", after, ...more] = lines.join("\n").split(old);
  if (after === undefined || more.length > 0 || mended === "") return undefined;

  // A reviewer may leave the indentation out of the quote, and yet put it in the replacement.
  const isIndented = /^\s/.test(mended) && before.trim() === "";
  const edited = (isIndented ? "" : before) + mended + after;
  if (edited === lines.join("\n") || edited.includes(MASKED)) return undefined;
  return { line, endLine, replacement: edited };
}
