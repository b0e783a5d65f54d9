/** Lets one more lane start, for as long as there are spare ones. Work calls it when it is only waiting. */
export type Widen = () => void;

/**
 * Works on `width` items at once, or on up to `spare` more if the work asks for that. It waits for all of the work
 * even if some throws, so that none is left running.
 */
export async function sideBySide<T>(
  items: readonly T[],
  width: number,
  work: (item: T, lane: number, widen: Widen) => Promise<void>,
  spare = 0,
): Promise<void> {
  const queue = items.values();
  const lanes: Promise<void>[] = [];
  let opened = 0;
  const drain = async (lane: number): Promise<void> => {
    for (const item of queue) await work(item, lane, widen);
  };
  const widen: Widen = () => {
    if (opened < width + spare) lanes.push(drain(opened++));
  };
  while (opened < width) widen();
  // Lanes may be added meanwhile, and an array's iterator sees those too.
  for (const lane of lanes) await Promise.allSettled([lane, ...lanes]);
  await Promise.all(lanes);
}
