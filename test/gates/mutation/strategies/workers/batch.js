import { TestOrder } from "../../../../../src/gates/mutation/test-order.ts";

/** A batch for a worker strategy, from the parts that a test cares about. */
export async function batchOf({ progress = () => {}, ...parts }) {
  const job = {
    change: { files: [] },
    context: { progress, signal: new AbortController().signal, cache: { get: async () => {} } },
    exhaustive: false,
    controlRuns: 1,
    deadline: performance.now() + 100_000,
    ...parts,
  };
  return { ...job, order: await TestOrder.load(job) };
}
