import { expect, test } from "vitest";
import { differ, isDoubtful } from "../../../src/core/behaviour/difference.ts";

const recorded = { origin: "test", distance: 0, isOdd: false };

test.each([
  ["TypeError: '<' is not supported", "TypeError: '<=' is not supported", true, false],
  ["TypeError: '<' is not supported", "KeyError: 1", true, true],
  ["ValueError: too big", "ValueError: too large", undefined, true],
])("%j and %j, if incidental is %s, differ: %s", (before, after, isIncidental, expected) => {
  const threw = (text) => ({ kind: "threw", text, isIncidental });
  expect(differ(recorded, threw(before), threw(after))).toBe(expected);
});

test.each([
  ["[0.3]", "[0.30000000000000004]", true],
  ["0.3", "0.30000001", false],
  ['"1.50"', '"1.5"', false],
])("%s against %s is mere rounding: %s", (before, after, expected) => {
  const returned = (text) => ({ kind: "returned", text });
  expect(isDoubtful({ ...recorded, before: returned(before), after: returned(after) })).toBe(expected);
});
