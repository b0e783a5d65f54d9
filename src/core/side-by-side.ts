/** Works on `width` items at once. It waits for all of the work even if some throws, so that none is left running. */
export async function sideBySide<T>(
  items: readonly T[],
  width: number,
  work: (item: T, lane: number) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const lanes = Array.from({ length: width }, async (_, lane) => {
    for (const item of queue) await work(item, lane);
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
}
