import { expect, test } from "vitest";
import { foldSubtests } from "../../../src/gates/tests/subtests.ts";
import { testsDeclaredIn } from "../../../src/testing/declarations.ts";

const RUN = "t.Run(name, func(t *testing.T) {})";
const over = (table, body = RUN) => `for _, name := range ${table} {\n${body}\n}`;
const ROWS = '[]string{"a", "b"}';

test.each([
  ["a call", RUN, 1, true],
  ["a literal", over(ROWS), 2, true],
  ["a local table", `rows := ${ROWS}\n${over("rows")}`, 2, true],
  ["the file's table, twice over", over("names", over("names")), 4, true],
  ["a table, of which a row did not run", over("names"), 1, false],
  ["a table that is given another value", `rows := ${ROWS}\nrows = Names()\n${over("rows")}`, 2, false],
  ["the source", over("Names()"), 2, false],
  ["a helper", "runAll(t)", 2, false],
])("Go subtests from %s", (_, body, reported, isFolded) => {
  const text = `package a\n\nvar names = ${ROWS}\n\nfunc TestA(t *testing.T) {\n${body}\n}\n`;
  const names = ["TestA", ...Array.from({ length: reported }, (_, at) => `TestA > ${at}`)];
  const results = names.map((name) => ({ name, status: "passed" }));
  const [, left] = foldSubtests("a_test.go", testsDeclaredIn("a_test.go", text), results);
  expect(left.map(({ name }) => name)).toEqual(isFolded ? ["TestA"] : names);
});
