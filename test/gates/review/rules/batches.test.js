import { expect, test } from "vitest";
import {
  batchesOf,
  briefListingsOf,
  orderForCycle,
  splitBatch,
} from "../../../../src/gates/review/rules/batches.ts";
import { excerptOf, showsLine } from "../../../../src/gates/review/rules/excerpts.ts";
import { changedFile, numbered } from "../../../core/review/support.js";

// Ten such files fit in a batch.
const added = (path, text = "x".repeat(15_000)) => changedFile(path, undefined, text);
const pathsIn = (files, imports = {}) =>
  batchesOf(files, (path) => imports[path] ?? []).map((batch) => batch.map(({ path }) => path));
const nine = Array.from({ length: 9 }, (_, n) => `src/a${n}.py`);

test("a change that does not fit is shared out in the order of their paths", () => {
  const paths = [...nine, "src/cart.py", "src/carts.py"];
  expect(pathsIn(paths.toReversed().map((path) => added(path)))).toEqual([
    paths.slice(0, 10),
    paths.slice(10),
  ]);
});

test.each(["test_cart.py", "cart.test.ts", "cart_test.go", "cart_spec.rb", "CartTest.java"])(
  "%s stays with the file that it is named for",
  (name) => {
    const family = ["src/cart.x", `tests/${name}`];
    expect(pathsIn([...nine, ...family].map((path) => added(path)))).toEqual([nine, family]);
  },
);

test("a name that only starts with Test is no test of another file", () => {
  const paths = [...nine, "src/bed.java", "tools/Testbed.java"];
  expect(pathsIn(paths.map((path) => added(path))).at(-1)).toEqual(["tools/Testbed.java"]);
});

test.each([
  [160_000, 1],
  [160_001, 2],
])("two files of %i characters in all make %i batches", (size, batches) => {
  expect(batchesOf([added("a", "x"), added("b", "x".repeat(size - 47))])).toHaveLength(batches);
});

test("a file in which only imports changed takes the room that is left, and shows only those lines", () => {
  const moved = changedFile("src/a00.py", "import old\nrun()\n", "import new\n\nrun()\n");
  const paths = [...nine, "src/b.py", "src/c.py"];
  expect(pathsIn([moved, ...paths.map((path) => added(path))])).toEqual([
    [...paths.slice(0, 10), moved.path],
    ["src/c.py"],
  ]);
  expect(briefListingsOf(moved)[0].text).not.toContain("run()");
  expect(briefListingsOf(changedFile("a.py", "import a\nb()\nrun()\n", "run()\n"))[0].text).toContain(
    "run()",
  );
});

test("a brief listing has ten lines each side of an edit, and the first line of each block around it", () => {
  const steps = (name) => numbered(12, (n) => `    ${name}${n}();`);
  const source = (edit) =>
    `class A {\n  b() {}\n  c(\n  ) {\n${steps("up")}    ${edit}\n${steps("down")}  }\n}\n`;
  const [listing] = briefListingsOf(changedFile("a.js", source("old();"), source("now();")));
  const rows = listing.text.split("\n");
  expect([...rows.slice(1, 6), ...rows.slice(-2)]).toEqual([
    "   1 | class A {",
    "  (lines not shown)",
    "   3 |   c(",
    "  (lines not shown)",
    "   7 |     up2();",
    "  27 |     down9();",
    "  (lines not shown)",
  ]);
  const around = excerptOf(listing, { around: { line: 8, rows: 1 } });
  expect([3, 7, 9, 10, 17].map((line) => showsLine(around, line))).toEqual([true, true, true, false, false]);
});

test("each cycle reads the files in an order of its own", () => {
  const orders = [1, 2, 3, 4, 5, 6, 7].map((cycle) => orderForCycle(cycle, [..."abc"]).join(""));
  expect(orders).toEqual(["abc", "cba", "bca", "acb", "cab", "bac", "abc"]);
});

test("files that import each other share a batch, whichever of them comes first", () => {
  const cluster = ["src/b.py", "src/z.py", "src/m.py"];
  const imports = { "src/b.py": ["src/unchanged.py"], "src/z.py": ["src/b.py", "src/m.py"] };
  expect(
    pathsIn(
      [...nine, ...cluster].map((path) => added(path)),
      imports,
    ),
  ).toEqual([nine, cluster]);
});

test("imports that join more files than fit are followed branch by branch, and a test stays with its file", () => {
  const imports = { "app.py": ["src/a0.py", "b.py"], "src/a0.py": nine.slice(1, 8) };
  const first = ["app.py", ...nine.slice(0, 8)];
  const files = [...first, "b.py", "test_b.py"].map((path) => added(path));
  expect(pathsIn(files, imports)).toEqual([first, ["b.py", "test_b.py"]]);
});

test("no batch is empty, even after an imported file that overfills its own", () => {
  expect(pathsIn([added("a"), added("b", "x".repeat(200_000))], { a: ["b"] })).toEqual([["a"], ["b"]]);
});

test("a batch that is too long for the model is asked in two parts", () => {
  const [batch] = batchesOf([..."abc"].map((path) => added(path)));
  expect(splitBatch(batch)).toEqual([batch.slice(0, 2), batch.slice(2)]);
  expect(splitBatch(batch.slice(0, 2))).toEqual([[batch[0]], [batch[1]]]);
});

const wide = (length, mark = () => "") =>
  numbered(length, (n) => `${"x".repeat(600)} - ${n + 1}${mark(n + 1)}`);
const halves = (file) => splitBatch(batchesOf([file])[0]).flat();

test("a single file is cut into halves that overlap, and each says what is missing", () => {
  const parts = halves(added("a", wide(11)));
  expect(
    parts.map(({ text }) =>
      text
        .replace(/^\+.* - /gm, "")
        .split("\n")
        .join(" "),
    ),
  ).toEqual([
    'File "a" (added) 1 2 3 4 5 6 7   (later lines not shown)',
    'File "a" (added)   (earlier lines not shown) 6 7 8 9 10 11',
  ]);
  expect(parts).toMatchObject([
    { path: "a", changedLines: 7 },
    { path: "a", changedLines: 6 },
  ]);
});

test.each([
  ["a new first line", 1, changedFile("a", wide(11), `new\n${wide(11)}`)],
  ["four long lines", 2, added("a", wide(4))],
  ["three long lines", 0, added("a", wide(3).replace("x", "x".repeat(500)))],
  ["2,000 characters", 2, added("a", `a\nb\nc\n${"d".repeat(1953)}`)],
  ["1,999 characters", 0, added("a", `a\nb\nc\n${"d".repeat(1952)}`)],
  [
    "an edit in its first half only",
    1,
    changedFile(
      "a",
      wide(11),
      wide(11, (n) => (n === 1 ? "!" : "")),
    ),
  ],
  [
    "an edit in its second half only",
    1,
    changedFile(
      "a",
      wide(11),
      wide(11, (n) => (n === 11 ? "!" : "")),
    ),
  ],
])("a file with %s gives %i shorter questions", (_, parts, file) => {
  expect(halves(file)).toHaveLength(parts);
});
