/** Things to choose from, each with how often it should come up. */
export type Weighted<T> = readonly (readonly [weight: number, item: T])[];

/** Seeded choices, so that a search gives the same answer every time. */
export class Chance {
  #state = 1;

  /** From 0 up to but not including `limit`, by the generator of Park and Miller. */
  below(limit: number): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return this.#state % Math.max(1, limit);
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  one<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }

  weighted<T>(choices: Weighted<T>): T | undefined {
    let left = this.below(choices.reduce((sum, [weight]) => sum + weight, 0));
    return choices.find(([weight]) => {
      left -= weight;
      return left < 0;
    })?.[1];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
