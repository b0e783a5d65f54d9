// Makes any text inert in GitHub-flavoured Markdown: no markup, HTML, link, image or mention comes of it.
import { squeeze } from "../../core/text.ts";
import { sanitizeLine, sanitizeLines, withoutCommand } from "../sanitize.ts";

/** What a tool or a model put between backticks, or else one word. */
const PIECE = /(\(?)`([^`]+)`([.,;:!?)]{0,3})(?!\S)|\S+/g;
const AMID_PUNCTUATION = /^([("']{0,3})(.*?)([.,;!?)"']{0,3})$/;
/** GitHub makes links, mentions and emoji of these after parsing, when a backslash no longer protects them. */
const SAFE_ONLY_AS_CODE = /[@`]|:\/\/|www\.|#\d|\bGH-\d|(?<![a-z\d]):[\w+-]+:/i;
/** An underscore inside a word means nothing. */
const MARKUP = /[\\*~[\]<>&$]|^#|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** One line, fit for a paragraph, a heading, a list item or a `table`. */
export function prose(text: string): string {
  return sanitizeLine(squeeze(text))
    .replace(PIECE, (piece, before, quoted, after) => (quoted ? before + code(quoted) + after : word(piece)))
    .replace(/^[-+=:|]/, "\\$&")
    .replace(/^(\d+)([.)])(?!\S)/, "$1\\$2");
}

function word(text: string): string {
  if (!SAFE_ONLY_AS_CODE.test(text)) return text.replace(MARKUP, "\\$&");
  return text.replace(AMID_PUNCTUATION, (_, before, core, after) => before + code(core) + after);
}

/** A code span on one line. Keep a space or a sign between two of them. */
export function code(text: string): string {
  const content = sanitizeLine(text);
  if (content.trim() === "") return content;
  const ticks = ticksAround(content, 1);
  const padding = /^[` ]|[` ]$/.test(content) ? " " : "";
  return ticks + padding + content + padding + ticks;
}

/** A fenced block, which must start a line. `language` is not escaped. */
export function fenced(text: string, language = "text"): string {
  const content = sanitizeLines(text).map(withoutCommand).join("\n");
  const fence = ticksAround(content, 3);
  return `${fence}${language}\n${content}\n${fence}`;
}

/** A table whose cells are Markdown already, as `prose` and `code` give it. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map(cell).join(" | ")} |`)
    .join("\n");
}

/** A bar ends its cell even within a code span, unless an odd number of backslashes stand before it. */
function cell(markdown: string): string {
  return markdown.replace(
    /(?<!\\)(\\*)\|/g,
    (_, slashes) => `${slashes}${slashes.length % 2 ? "\\" : ""}\\|`,
  );
}

function ticksAround(content: string, fewest: number): string {
  const runs: string[] = content.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), fewest));
}
