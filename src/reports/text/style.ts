import type { RowResult } from "../../core/verdict.ts";
import { sanitizeLines } from "../sanitize.ts";

export interface TerminalStyle {
  colour: boolean;
  /** In columns. Prose is wrapped to it. */
  width: number;
}

/** The terminal's codes that switch each tone on and off. */
const TONES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;
export type TerminalTone = keyof typeof TONES;

export const MARKS: Record<RowResult, { symbol: string; tone: TerminalTone }> = {
  PASS: { symbol: "✓", tone: "green" },
  WARN: { symbol: "!", tone: "yellow" },
  FAIL: { symbol: "✗", tone: "red" },
  PARTIAL: { symbol: "~", tone: "yellow" },
  SKIP: { symbol: "-", tone: "dim" },
  ERROR: { symbol: "?", tone: "red" },
  WAITING: { symbol: ">", tone: "cyan" },
  HALTED: { symbol: "#", tone: "red" },
};

const NARROWEST_COLUMN = 20;

export function paint(style: TerminalStyle, tone: TerminalTone, text: string): string {
  if (!style.colour || text === "") return text;
  const [on, off] = TONES[tone];
  return `\x1b[${on}m${text}\x1b[${off}m`;
}

/** Wraps prose into sanitized lines. A word is never split, so that a path or a URL can still be copied. */
function wrap(text: string, width: number): string[] {
  return sanitizeLines(text.trim()).flatMap((line) => wrapLine(line, Math.max(width, NARROWEST_COLUMN)));
}

function wrapLine(line: string, width: number): string[] {
  const lines: string[] = [];
  let current = "";
  for (const word of line.match(/ *[^ ]+/g) ?? []) {
    if (current !== "" && current.length + word.length > width) {
      lines.push(current);
      current = word.trimStart();
    } else {
      current += word;
    }
  }
  return [...lines, current];
}

/** Prose after `lead`, with its later lines indented to match. `painted` is the lead in colour, whose codes take no room. */
export function hanging(style: TerminalStyle, lead: string, text: string, painted = lead): string[] {
  const indent = " ".repeat(lead.length);
  return wrap(text, style.width - lead.length).map((line, index) => (index === 0 ? painted : indent) + line);
}

/** Joins the blocks that have lines, with an empty line between each two. */
export function spaced(blocks: string[][]): string[] {
  return blocks
    .filter((block) => block.length > 0)
    .flatMap((block, index) => (index === 0 ? block : ["", ...block]));
}
