import { expect, test } from "vitest";
import { matcher } from "../../src/core/globs.ts";

test.each([
  [["generated/**"], "generated/a/.b.js", true],
  [["generated/**"], "src/generated/a.js", false],
  [["*.snap"], "test/a.snap", true],
  [["vendor/"], "lib/vendor/a.js", true],
  [["/vendor"], "lib/vendor/a.js", false],
  [["./gen"], "gen/a.js", true],
  [["gen", "!gen/keep.js"], "gen/keep.js", false],
  [["gen", "!gen/keep.js"], "gen/other.js", true],
  [["*.snap"], ".hidden/.a.snap", true],
  [["/vendor"], "vendor/a.js", true],
  [["src/a.js"], "src/a.js", true],
  [["./"], "src/a.js", true],
  [[], "a.js", false],
  [[".env"], "config/a.env", false],
  [["!gen"], "src/a.js", false],
])("the globs %j match %s: %s", (globs, file, expected) => {
  expect(matcher(globs)(file)).toBe(expected);
});
