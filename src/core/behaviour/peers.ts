import { distinctBy } from "../lists.ts";
import type { MapValue, Use, Value } from "./value.ts";

/** With fewer texts than this, nothing can be said of their format. */
const LEAST_EXAMPLES = 8;

/** What the recorded calls have in one place, such as the first argument. It shows which inputs are meant there. */
export class Peers {
  readonly values: readonly Value[];
  readonly texts: readonly string[];
  readonly maps: readonly MapValue[];
  readonly uses: readonly Use[];
  readonly #numbers: readonly number[];
  readonly #shapes: ReadonlySet<string>;

  constructor(values: readonly Value[]) {
    this.values = distinctBy(values, JSON.stringify);
    this.texts = this.values.flatMap((value) => (value.kind === "string" ? value.value : []));
    this.maps = this.values.filter((value) => value.kind === "map");
    this.uses = this.values.flatMap((value) => (value.kind === "used" ? value.calls : []));
    this.#numbers = this.values.flatMap((value) => (value.kind === "number" ? Number(value.text) : []));
    this.#shapes = new Set(this.texts.flatMap(shapesIn));
  }

  /** A number is odd if it is the first here to be negative, fractional or infinite. */
  isOddNumber(number: number): boolean {
    return (
      !Number.isFinite(number) ||
      (number < 0 && this.#numbers.every((other) => other >= 0)) ||
      (!Number.isInteger(number) && this.#numbers.every(Number.isInteger))
    );
  }

  /** A text is odd if its punctuation stands as that of no other does, like "text;/*" among media types. */
  isOddText(text: string): boolean {
    return this.texts.length >= LEAST_EXAMPLES && shapesIn(text).some((shape) => !this.#shapes.has(shape));
  }
}

export const NO_PEERS = new Peers([]);

/** Each three signs or words in a row. All words count as the same one, and blanks are left out. */
function shapesIn(text: string): string[] {
  const outline = `\0${text.replace(/\s/g, "").replace(/[\p{L}\p{N}]+/gu, "w")}\0`;
  return Array.from({ length: outline.length - 2 }, (_, at) => outline.slice(at, at + 3));
}
