/** The lines of a text, without the empty one that a final newline would add. */
export function linesOf(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Folds each run of white space to one space, so that code compares equal however it is laid out. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Never cuts an emoji in half: a lone surrogate is not valid Unicode, and an API may refuse a request over one. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

/** Sorts by code unit, so that the order is the same in every locale. */
export function byText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** "1 file", "2,000 files". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;
}

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}
