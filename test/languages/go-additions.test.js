import { expect, test } from "vitest";
import { inertAdditions } from "../../src/languages/go/additions.ts";
import { parseText } from "../../src/languages/parse.ts";

const OLD = "package a\n\ntype old struct{}\n\nfunc TestA(t *testing.T) { check(t) }\n";
const rootOf = (text) => parseText("a_test.go", text).root;

test.each([
  ["func helper() {}", 1],
  ["type fake struct{}\nfunc (f *fake) Read() {}", 2],
  ["func (o old) String() string { return `` }", 0],
  ["type same = old\nfunc (same) Read() {}", 0],
  ["func check(t *testing.T) {}", 0],
  ["func init() {}", 0],
  ["func min(a, b int) int { return a }", 0],
  ["var ready = start()", 0],
])("of the Go code %j, %i declarations cannot bear on old tests", (added, amount) => {
  expect(inertAdditions(rootOf(OLD), rootOf(`${OLD}${added}\n`))).toHaveLength(amount);
});
