export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item with each key. */
export function distinctBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

/** The first items, as many as have sizes that add up to at most `room`. */
export function takeWithin<T>(items: readonly T[], room: number, sizeOf: (item: T) => number): T[] {
  let used = 0;
  return items.filter((item) => {
    used += sizeOf(item);
    return used <= room;
  });
}

/** The items that are left when each of `taken` has cancelled one with the same key. */
export function subtract<T>(items: readonly T[], taken: readonly T[], keyOf: (item: T) => string): T[] {
  const waiting = groupBy(taken, keyOf);
  return items.filter((item) => waiting.get(keyOf(item))?.pop() === undefined);
}

/** About `most` of the items, at even steps. */
export function spread<T>(items: readonly T[], most: number): T[] {
  const step = Math.max(1, items.length / most);
  return items.filter((_, at) => at % step < 1);
}
