import { expect, test } from "vitest";
import { project } from "../../support/project.js";

const base = {
  "cart.js": "export const total = (items) => items.length;\n",
  "other.js": "// Greets.\nexport const hello = 'hi there';\n",
  "rule.py": "def f(a):\n    if a:\n        a = 1\n    return a\n",
};
const work = { "cart.js": "export const total = (items, coupon) => items.length - coupon;\n" };

async function rules(files, options) {
  const verdict = await project(base)
    .write(files)
    .judge({ only: ["scope"], ...options });
  expect(verdict.row("scope").result).toBe("PASS");
  return verdict.findings.map(({ file, rule }) => `${file} ${rule}`);
}

test.each([
  ["// Greets.\nexport const hello =\n  'hi there';\n", "whitespace-only"],
  ["// Greets.\r\nexport const hello = 'hi there';\r\n", "whitespace-only"],
  ['// Greets.\nexport const hello = "hi there";\n', "quote-style"],
  ["// Says hello.\nexport const hello = 'hi there';\n", "comment-only"],
])("%j is %s beside other work, and fine on its own", async (text, rule) => {
  expect(await rules({ ...work, "other.js": text })).toEqual([`other.js ${rule}`]);
  expect(await rules({ "other.js": text })).toEqual([]);
});

test("spaces in a string and Python's indentation have meaning", async () => {
  const edits = {
    "other.js": base["other.js"].replace("hi there", "hi  there"),
    "rule.py": base["rule.py"].replace("    return", "        return"),
  };
  expect(await rules({ ...work, ...edits })).toEqual([]);
});

test("a file is foreign only to an intent that explains the rest", async () => {
  const files = { ...work, "other.js": base["other.js"].replace("hi there", "hey") };
  expect(await rules(files, { intent: "Take coupons off the total" })).toEqual(["other.js foreign-file"]);
  expect(await rules(files, { intent: "Take coupons off, and say hello briefly" })).toEqual([]);
  expect(await rules(files, { intent: "Various improvements" })).toEqual([]);
});

test("a formatter's work on many files is one finding that names them", async () => {
  const each = (text) => Object.fromEntries(["a.js", "b.js", "c.js", "d.js"].map((name) => [name, text]));
  const { findings } = await project({ ...base, ...each("export const n=1;\n") })
    .write({ ...work, ...each("export const n = 1;\n") })
    .judge({ only: ["scope"] });
  expect(findings).toMatchObject([{ file: "a.js", rule: "whitespace-only", detail: "b.js\nc.js\nd.js" }]);
});
