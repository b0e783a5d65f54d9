import { expect, test } from "vitest";
import { witnessOf } from "../../../../src/gates/behaviour/old-tests/witness.ts";

const PANIC = "thread 'f' panicked at src/lib.rs:9:5:\n";
const HELPER = "AssertionError\n\nresult = 1\n\n>   check(7, f(2))\n\nt.py:4: \n_ _ _ _ _ \n\n";
const BARE_ASSERT = ">       assert expected == result\n               ^^^^^^\nE       AssertionError\n";

test.each([
  [
    "node:assert",
    "AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n\n5 !== 7\n\n    at x",
  ],
  [
    "node:assert's listing",
    "AssertionError: Expected values:\n+ actual - expected\n\n  [\n+   5\n-   7\n  ]",
  ],
  ["Jest", "Error: expect(received).toBe(expected)\n\nExpected: 7\nReceived: 5\n    at x"],
  ["Jest's listing", "Error: toEqual\n\n- Expected  - 1\n+ Received  + 1\n\n  Array [\n-   7\n+   5\n  ]"],
  ["Vitest", "AssertionError: expected 5 to be 7 // Object.is equality"],
  ["Chai", "AssertionError: expected 5 to deeply equal 7"],
  ["tape", "operator: equal\nexpected: 7\nactual:   5\nat: x"],
  ["pytest", "assert 5 == 7\n +  where 5 = f(2)\n\nn = 2, want = 7\n\n>   assert f(n) == want"],
  [
    "pytest, with a message",
    "bad\n\n    a = 1 == 2\n>   assert f(2) == n\nE   AssertionError: bad\nE   assert 5 == 7",
  ],
  ["pytest's shortened lists", "E   assert [0, ...] == [0, ...]\nE     \nE     At index 20 diff: 5 != 7"],
  ["pytest's shortened text", "E   assert 'a...z' == 'a...z'\nE     \nE       m\nE     - 7\nE     + 5"],
  ["a pytest helper's arguments", `${HELPER}expected = 7, result = 5\n\n${BARE_ASSERT}`],
  ["unittest's traceback", '  File "t.py", line 2, in f\n    check(a == b)\nAssertionError: 5 != 7'],
  ["unittest, with the expected value first", "AssertionError: 7 != 5"],
  ["doctest", "Expected:\n    7\nGot:\n    5\n"],
  ["Go", "    f_test.go:9: F(2) = 5, want 7"],
  ["Go, the other way round", "    f_test.go:9: expected 7, got 5"],
  ["Rust", "assertion `left == right` failed\n  left: 5\n right: 7\n"],
  ["Rust, after much output", `${"log\n".repeat(2000)}${PANIC}assertion failed\n  left: 5\n right: 7`],
  ["pretty_assertions", `${PANIC}assertion failed: \`(left == right)\`\n\nDiff < left / right > :\n<5\n>7`],
  ["a Rust macro", `${PANIC}assertion failed: actual: \`5\`, expected: \`7\`: not within 0.1`],
  ["JUnit", "java.lang.AssertionError: expected:<7> but was:<5>"],
  ["RSpec", "\nexpected: 7\n     got: 5\n"],
  ["PHPUnit", "Failed asserting that 5 matches expected 7."],
])("the values are read from %s", (_runner, message) => {
  expect(witnessOf("f", message, "check(7, f(2))")).toEqual({
    call: "f",
    before: "7",
    after: "5",
    source: "test",
  });
});

test.each([
  ["TypeError: no total\n    at x", "TypeError: no total"],
  [`${PANIC}assertion failed: f(2) == 7`, "assertion failed: f(2) == 7"],
  ["AssertionError\n\n    assert got == want\n>   assert expected == result", "AssertionError"],
  [`${HELPER}expected = 7\n\n${BARE_ASSERT}`, "AssertionError"],
  [
    "TypeError: no\n\n    except KeyError:\n>       assert f(1) == f(2)\nE       TypeError: no",
    "TypeError: no",
  ],
  ["    if a == b:\n>       f()\nE       Failed: DID NOT RAISE", "Failed: DID NOT RAISE"],
  ["E   assert (1 == 1 and 2 == 3)", "assert (1 == 1 and 2 == 3)"],
  ["E   AssertionError: assert 'a == b' in 'c'", "AssertionError: assert 'a == b' in 'c'"],
  ["AssertionError: It is falsy:\n\n  assert(a == b)", "AssertionError: It is falsy:"],
  ["", "fails"],
])("a failure with no values, %j, is shown as it is", (message, after) => {
  expect(witnessOf("f", message, "")).toMatchObject({ before: "passes", after });
});
