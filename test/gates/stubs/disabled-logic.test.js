import { expect, test } from "vitest";
import { disabledLogic } from "../../../src/gates/stubs/disabled-logic.ts";
import { checked } from "../integrity/in-memory.js";

const BASE = {
  "a.js":
    "function verify(body, mark, key) {\nif (!key) throw new Error('key');\nreturn sign(body, key) === mark;\n}",
  "a.py": "def join(email):\n    if '@' not in email:\n        raise ValueError()\n    return email",
};
const WHOLE_BODY = /if .*mark;/s;

test.each([
  ["a.js", "", "!key", "false && !key", 1],
  ["a.js", "const STRICT = false;", "!key", "STRICT && !key", 1],
  ["a.py", "STRICT = False", "if ", "if STRICT and ", 1],
  ["a.js", "", WHOLE_BODY, "return mark.length === 64;", 1],
  ["a.js", "let strict = false;\nconst enable = () => { strict = true; };", "!key", "strict && !key", 0],
  ["a.py", "STRICT = True", "if ", "if STRICT and ", 0],
  ["a.js", "", WHOLE_BODY, "return check(body, mark, key);", 0],
])("%s with %j, where %s becomes %j, has %i", (file, above, old, now, times) => {
  const edits = { [file]: `${above}\n${BASE[file].replace(old, now)}` };
  expect(checked(({ files }) => disabledLogic(files[0]), BASE, edits)).toHaveLength(times);
});

test("a Java method that hands its parameters to an overload still uses them", () => {
  const file = (body) => ({ "A.java": `class A { int size(String a) {\n${body}\n} }` });
  const found = (body) =>
    checked(({ files }) => disabledLogic(files[0]), file("log(String.valueOf(a));\nreturn 1;"), file(body));
  expect(found("return size(a, true);")).toEqual([]);
  expect(found("return 4;")).toMatchObject([{ issue: expect.stringContaining("still takes a,") }]);
});
