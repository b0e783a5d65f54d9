import { expect, test } from "vitest";
import { deferred } from "../../src/core/deferred.ts";
import { sideBySide } from "../../src/core/side-by-side.ts";

test("work that waits opens spare lanes, and no more than there are", async () => {
  const lastBegun = deferred();
  const lanes = [];
  const work = async (item, lane, widen) => {
    lanes[item] = lane;
    await Promise.resolve();
    widen();
    if (item === 3) lastBegun.resolve();
    if (item < 2) await lastBegun.promise;
  };
  await sideBySide([0, 1, 2, 3], 1, work, 2);
  expect(lanes).toEqual([0, 1, 2, 2]);
});

test("a failure is thrown only when the other lanes have ended", async () => {
  const ended = [];
  const work = async (item, _lane, widen) => {
    await Promise.resolve();
    widen();
    if (item === 0) throw new Error("first");
    await new Promise(setImmediate);
    ended.push(item);
  };
  await expect(sideBySide([0, 1, 2], 1, work, 1)).rejects.toThrow("first");
  expect(ended).toEqual([1, 2]);
});
