import { expect, test } from "vitest";
import { relocateLine, shownLines } from "../../../src/operations/publish/patch.ts";

const PATCH = [
  "@@ -1,2 +1,4 @@",
  " \uFEFFfunction a() {\r",
  "-  return 0;",
  "+  const key = 'hunter2';",
  "+  return 1;",
  " }",
  "@@ -20 +22,5 @@ function a() {",
  "+function b() {",
  "+  log();",
  "+  return 1;",
  "+}",
  " // The end",
  "\\ No newline at end of file",
].join("\n");

test("a patch shows its added and unchanged lines, by the head's numbers", () => {
  expect([...shownLines(PATCH).keys()]).toEqual([1, 2, 3, 4, 22, 23, 24, 25, 26]);
  expect(shownLines(PATCH).get(1).text).toBe("function a() {");
});

test.each([
  ["by its neighbours, where its text stands twice", ["  log();", "  return 1;", "}"], 1, 24],
  ["with a secret masked", ["function a() {", "  const key = '[masked]';", "  return 1;"], 1, 2],
  ["with a long line clipped", ["function b…", "  lo…", "  return 1;"], 1, 23],
  ["beside a line that the base edited", ["  log();", "  return 1;", "}", "// Edited"], 1, 24],
  ["nowhere, if only its own text matches", ["  other();", "}", "// Other"], 1, undefined],
  ["nowhere, if the diff does not show it", ["unchanged();"], 0, undefined],
])("a merge's line is found in the head %s", (_, lines, offset, expected) => {
  expect(relocateLine({ line: 7 + offset, excerpt: { start: 7, lines } }, shownLines(PATCH))).toBe(expected);
});
