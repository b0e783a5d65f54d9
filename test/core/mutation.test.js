import { expect, test } from "vitest";
import { applyMutant } from "../../src/core/mutation/mutant.ts";
import { emptyShare, tally } from "../../src/core/mutation/tally.ts";
import { MutantQueue } from "../../src/gates/mutation/mutant-queue.ts";

const places = [
  ["a.js", 1],
  ["a.js", 1],
  ["a.js", 1],
  ["a.js", 2],
  ["b.js", 1],
];
const mutants = places.map(([file, line], index) => ({ id: index + 1, file, line }));

/** The ids of what is left to try, by line, and of what counts, once some results are known. */
function standing(results, exhaustive = false) {
  const queue = new MutantQueue(mutants, exhaustive);
  for (const [id, kind] of Object.entries(results)) queue.record(mutants[id - 1], { kind });
  return {
    open: queue.pending().map((line) => line.map(({ id }) => id)),
    decided: Object.fromEntries(queue.decided().map(({ mutant, result }) => [mutant.id, result.kind])),
  };
}

test("a line goes on to its next mutant until one lives or none is left", () => {
  const results = { 1: "killed", 2: "invalid", 4: "killed" };
  expect(standing(results)).toEqual({ open: [[3], [5]], decided: results });
});

test.each(["survived", "uncovered"])(
  "once a mutant has %s, those after it on its line do not count",
  (kind) => {
    expect(standing({ 2: kind, 3: "killed" })).toEqual({ open: [[1], [4], [5]], decided: { 2: kind } });
  },
);

test("an exhaustive queue tries and counts them all", () => {
  const results = { 1: "survived", 3: "killed" };
  expect(standing(results, true)).toEqual({ open: [[2], [4], [5]], decided: results });
});

test("a mutant replaces its own site and nothing else", () => {
  expect(applyMutant("a < b < c", { start: 6, end: 7, replacement: ">=" })).toBe("a < b >= c");
});

test.each([
  [{ killed: 4, survived: 2, uncovered: 1 }, 0, 7, "4 of 7 mutants killed"],
  [{ killed: 1, survived: 0, uncovered: 0 }, 2, 1, "1 of 1 mutant killed, 2 did not compile"],
  [{ killed: 0, survived: 0, uncovered: 0 }, 2, 0, "2 did not compile"],
])("%j, and %i that did not compile, are %i in all", (counts, invalid, total, summary) => {
  expect(tally(counts, invalid)).toEqual({
    mutants: { ...counts, total },
    invalidMutants: invalid || undefined,
    summary,
  });
});

test("a shard that was dealt nothing is skipped, with counts of zero", () => {
  expect(emptyShare()).toEqual({
    findings: [],
    skipped: expect.stringMatching(/other shards/),
    mutants: { total: 0, killed: 0, survived: 0, uncovered: 0 },
  });
});
