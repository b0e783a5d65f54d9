import { expect, test } from "vitest";
import { describeBreak } from "../../../src/gates/mutation/findings.ts";

test.each([
  ["ok", "(false && ok)", "`ok` becomes `false`"],
  ["a || b", "(true || (a || b))", "`a || b` becomes `true`"],
  ["save(x)", "if false { save(x) }", "`save(x)` is removed"],
  ["ok", "(true && ok)", "`ok` becomes `(true && ok)`"],
])("%s turned into %s is told by its effect", (original, replacement, told) => {
  expect(describeBreak({ operator: "force-condition", original, replacement })).toBe(told);
});
