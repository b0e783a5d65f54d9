import { expect, test } from "vitest";
import { anchor } from "../../src/models/anchor.ts";
import { changedFile, claim } from "../core/review/support.js";
import { token } from "../core/secrets/support.js";

const before = "function fee(days) {\n  check(days);\n  return 0;\n}\n";
const after =
  "function fee(days) {\n  if (days > 30) return 10;\n  return 0;\n}\nfunction no() {\n  return 0;\n}\n";
const moved = changedFile("old.js", "stay();\n", "stay();\n");
const files = [
  changedFile("src/fee.js", before, after),
  changedFile("added.js", undefined, "fresh();\n"),
  changedFile("gone.js", "guard();\n", undefined),
  { ...moved, path: "new.js", status: "renamed" },
];
const headTexts = new Map([
  ["caller.js", `\nfee(30);\nlogIn("${token}");\n`],
  ["data/x.js", "load();\n"],
]);
const anchored = (fields, earlier = []) => anchor(claim(fields), { files, headTexts, earlier });

test.each([
  ["a wrong line", { line: 40 }, "src/fee.js", 2],
  ["other spacing, over two lines", { quote: "if(days>30) return 10; return 0;" }, "src/fee.js", 2],
  ["the nearer of two matches", { quote: "return 0;", line: 5 }, "src/fee.js", 6],
  ["the nearer of two matches, above", { quote: "return 0;", line: 4 }, "src/fee.js", 3],
  ["an added file", { file: "added.js", quote: "fresh();" }, "added.js", 1],
  ["a path as Windows writes it", { file: " .\\data\\x.js", quote: "load();" }, "data/x.js", 1],
  ["a quote of a masked secret", { file: "caller.js", quote: 'logIn("[masked]")' }, "caller.js", 3],
  ["a copied margin", { quote: "+ 2 |   if (days > 30) return 10;\n  3 |   return 0;" }, "src/fee.js", 2],
  ["a removed line", { quote: "check(days);", line: 0 }, "src/fee.js", 2],
  ["a diff's path prefix", { file: "b/src/fee.js" }, "src/fee.js", 2],
  ["a deleted file", { file: "gone.js", quote: "guard();" }, "gone.js", 0],
  ["a renamed file's old name", { file: "old.js", quote: "stay();" }, "new.js", 1],
  ["an unchanged caller", { file: "./caller.js", quote: "fee(30)" }, "caller.js", 2],
])("places %s", (_, fields, file, line) => {
  expect(anchored(fields).claim).toMatchObject({ file, line });
});

test.each([
  [{ file: "src/other.js" }, /does not exist/],
  [{ file: "data/a/x.js", quote: "load();" }, /does not exist/],
  [{ quote: "if (days >= 30)" }, /not in the file/],
  [{ quote: "fee(30);" }, /not in the file/],
  [{ quote: "+ 2 |" }, /not in the file/],
])("drops %j", (fields, reason) => {
  expect(anchored(fields).reason).toMatch(reason);
});

test.each([
  ["the line before a removal", "above();", 1],
  ["the line after a removal", "below();", 2],
  ["code that runs into a removal", "above();\nguard();", 2],
  ["code that a new line has parted", "below();\nlast();", undefined],
])("a quote of %s", (_, quote, line) => {
  const edited = changedFile(
    "a.js",
    "above();\nguard();\nbelow();\nlast();\n",
    "above();\nbelow();\nfresh();\nlast();\n",
  );
  expect(
    anchor(claim({ file: "a.js", quote }), { files: [edited], headTexts, earlier: [] }).claim?.line,
  ).toBe(line);
});

const lint = {
  gate: "lint",
  rule: "eslint/curly",
  file: "src/fee.js",
  line: 2,
  issue: "Expected braces after the condition.",
};

test.each([
  ["names its rule", { rule: "curly" }, {}],
  ["shares half its words with it", { issue: "The Condition needs more braces." }, {}],
  ["quotes its line among others", { rule: "curly", quote: "return 10;\nreturn 0;\n" }, { line: 3 }],
])("a claim repeats another gate's finding if it %s", (_, fields, place) => {
  expect(anchored(fields, [{ ...lint, ...place }]).reason).toBe(
    "It repeats eslint/curly, from the lint gate.",
  );
});

test.each([
  ["a different defect on its line", { issue: "The condition skips the thirtieth day." }, {}],
  ["a remark with no long word", { issue: "Off by one." }, {}],
  ["the same fault a line above", { rule: "curly" }, { line: 3 }],
  ["the same fault a line below", { rule: "curly" }, { line: 1 }],
  ["the same fault in another file", { rule: "curly" }, { file: "added.js" }],
])("another gate's finding does not hide %s", (_, fields, place) => {
  expect(anchored(fields, [{ ...lint, ...place }]).kind).toBe("kept");
});
