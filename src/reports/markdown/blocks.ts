// A document is a list of blocks: headings, paragraphs, lists and tables, each of them whole.
import { table } from "./escape.ts";

/** A list whose items are Markdown already. Empty for no items. */
export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** Empty for no rows. */
export function tableIfAny(head: readonly string[], rows: readonly string[][]): string {
  return rows.length > 0 ? table(head, rows) : "";
}

/** `blocks` under a heading, or nothing if there are none. */
export function section(heading: string, blocks: readonly string[]): string[] {
  return blocks.some(Boolean) ? [heading, ...blocks] : [];
}

export function joined(blocks: readonly string[]): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

const CUT = '**Cut here for length.** "proofmark report" has the rest.';

/** As many whole blocks as fit in `room` bytes, with a last one that says so if any did not. */
export function joinedWithin(blocks: readonly string[], room: number): string {
  const whole = joined(blocks);
  if (Buffer.byteLength(whole) <= room) return whole;
  let left = room - Buffer.byteLength(joined([CUT]));
  const kept = blocks.filter((block) => {
    left -= Buffer.byteLength(`${block}\n\n`);
    return left >= 0;
  });
  return room <= CUT.length ? "" : joined([...kept, CUT]);
}
