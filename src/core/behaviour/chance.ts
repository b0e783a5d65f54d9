/** Seeded choices, so that a search gives the same answer every time. */
export class Chance {
  #state = 1;

  /** From 0 up to but not including `limit`, by the generator of Park and Miller. */
  below(limit: number): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return this.#state % Math.max(1, limit);
  }

  one<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }

  /** All the items if there are few, and otherwise a sample of them. */
  some<T>(items: readonly T[], most: number): T[] {
    const left = [...items];
    if (left.length <= most) return left;
    return Array.from({ length: most }, () => left.splice(this.below(left.length), 1)).flat() as T[];
  }
}
