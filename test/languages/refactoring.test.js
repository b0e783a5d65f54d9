import { expect, test } from "vitest";
import { keepsBehaviour } from "../../src/languages/refactoring.ts";

const version = (path, text) => (text === undefined ? undefined : { path, blob: text, kind: "text", text });
const edit = (path, before, after) => ({
  path,
  status: before === undefined ? "added" : "modified",
  before: version(path, before),
  after: version(path, after),
});

test.each([
  [true, "a.js", "function a() { const n = 1; return n; }", "function b() { const m = 1; return m; }"],
  [false, "a.js", "const a = Math.min(x, y);", "const a = Math.max(x, y);"],
  [false, "a.js", "const a = 1, b = 2; f(a);", "const a = 1, b = 2; f(b);"],
  [true, "a.py", "def a():\n    return 1\n", 'def a():\n    """One."""\n    return 1  # one\n'],
  [false, "a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"],
  [true, "a.rs", "fn a() {}\n", "fn a() {}\n#[test]\nfn t() { a() }\n"],
  [false, "a.json", "[1]", "[2]"],
])("%s for %s: %j to %j", (expected, path, before, after) => {
  expect(keepsBehaviour([edit(path, before, after)])).toBe(expected);
});

test("a function may move to a new file", () => {
  const left = edit("a.js", "function f() {}\nf();", 'import { f } from "./b.js";\nf();');
  expect(keepsBehaviour([left, edit("b.js", undefined, "export function f() {}")])).toBe(true);
});
