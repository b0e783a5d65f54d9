import { expect, test } from "vitest";
import { differ, isDoubtful, isNewRefusal } from "../../../src/core/behaviour/difference.ts";

const recorded = { origin: "test", distance: 0, isOdd: false };

test.each([
  ["TypeError: '<' is not supported", "TypeError: '<=' is not supported", true, false],
  ["TypeError: '<' is not supported", "KeyError: 1", true, true],
  ["ValueError: too big", "ValueError: too large", undefined, true],
])("%j and %j, if incidental is %s, differ: %s", (before, after, isIncidental, expected) => {
  const threw = (text) => ({ kind: "threw", text, isIncidental });
  expect(differ(recorded, threw(before), threw(after))).toBe(expected);
});

test("an invented call that both sides refuse differs only where one side crashes", () => {
  const invented = { ...recorded, distance: 1 };
  const crash = (text) => ({ kind: "threw", text, isIncidental: true });
  const refusal = (text) => ({ kind: "threw", text });
  expect(differ(invented, crash("OverflowError"), refusal("ValueError: too large"))).toBe(true);
  expect(differ(invented, crash("ValueError: bad"), refusal("ValueError: too large"))).toBe(false);
  expect(differ(invented, crash("TypeError"), refusal("TypeError: not a string"))).toBe(true);
  expect(differ(invented, crash("OverflowError"), crash("TypeError"))).toBe(false);
  expect(differ(invented, refusal("KeyError"), refusal("ValueError"))).toBe(false);
});

test.each([
  ["[0.3]", "[0.30000000000000004]", true],
  ["0.3", "0.30000001", false],
  ['"1.50"', '"1.5"', false],
])("%s against %s is mere rounding: %s", (before, after, expected) => {
  const returned = (text) => ({ kind: "returned", text });
  expect(isDoubtful({ ...recorded, before: returned(before), after: returned(after) })).toBe(expected);
});

const fields = Array.from({ length: 20 }, (_, at) => `f${at}: 0`).join(", ");

test.each([
  [String.raw`/a\-b/`, "/a-b/", true],
  [String.raw`/a\.b/`, "/a.b/", false],
  [String.raw`/[a\-c]/`, "/[a-c]/", false],
  [`{ ${fields}, state: { at: 1 } }`, `{ ${fields}, state: { index: 1 } }`, true],
  [`{ ${fields}, ok: true }`, `{ ${fields}, ok: false }`, false],
  ["{ state: { at: 1 } }", "{ state: { at: 2 } }", false],
])("%s against %s differs only within: %s", (before, after, expected) => {
  const returned = (text) => ({ kind: "returned", text });
  expect(isDoubtful({ ...recorded, before: returned(before), after: returned(after) })).toBe(expected);
});

test("an error that the tests' own bad inputs get is no new refusal", () => {
  const difference = {
    before: { kind: "returned" },
    after: { kind: "threw", text: "TypeError: Invalid URL: b" },
  };
  const usual = [["TypeError: Invalid URL: a"], ["TypeError: Expected a string"], []];
  expect(usual.map((errors) => isNewRefusal(difference, errors))).toEqual([false, true, true]);
});
