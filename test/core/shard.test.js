import { expect, test } from "vitest";
import { checkShard, parseShard, shareOf, unitsOf } from "../../src/core/shard.ts";

test.each([
  ["1/1", 1, 1],
  [" 2/4\n", 2, 4],
  ["10000/10000", 10_000, 10_000],
])("%j is shard %i of %i", (text, index, count) => {
  expect(parseShard(text)).toEqual({ index, count });
});

test.each(["0/4", "5/4", "1/10001", "-1/4", "1/4.5", "2", ""])(
  "%j is refused in the user's own words",
  (text) => {
    expect(() => parseShard(text)).toThrow(`"${text}" is not a shard.`);
  },
);

test("a shard that a program passes is checked too", () => {
  expect(() => checkShard({ index: 1.5, count: 4 })).toThrow('"1.5/4" is not a shard.');
});

test.each([
  [
    2,
    [
      [5, 4],
      [1, 2, 3],
    ],
  ],
  [3, [[5], [1, 3], [2, 4]]],
  [6, [[5], [1], [2], [3], [4], []]],
])("among %i shards, each item goes to the one with the least to do", (count, shares) => {
  const share = (_, n) => shareOf([5, 1, 2, 3, 4], (weight) => weight, { index: n + 1, count });
  expect(shares.map(share)).toEqual(shares);
});

test("a whole run has every item", () => {
  expect(shareOf([1, 2], () => 1)).toEqual([1, 2]);
});

test.each([
  [
    "by name, from the last shard, with no times",
    undefined,
    [
      ["b", "d"],
      ["a", "c"],
    ],
  ],
  ["the longest first", { a: 1, b: 2, c: 9, d: 3 }, [["d", "b", "a"], ["c"]]],
  ["a new one as an average one", { a: 2, b: 10, c: 3, gone: 90 }, [["d", "c", "a"], ["b"]]],
])("units are dealt %s", (_, times, shares) => {
  const dealt = [1, 2].map((index) => unitsOf(["d", "b", "a", "c"], { index, count: 2, times }));
  expect(dealt).toEqual(shares);
});
