import { expect, test } from "vitest";
import { diffOf, numbered } from "../../src/core/diff.ts";
import { changedFile } from "./review/support.js";

const spelled = (letters) => letters && [...letters].map((letter) => `${letter}\n`).join("");
const diffBetween = (before, after) => diffOf(changedFile("a.js", spelled(before), spelled(after)));
const brief = ({ baseStart, headStart, lines }) =>
  `${baseStart},${headStart} ${lines.map(({ sign, text }) => sign.trim() + text).join("")}`;

test.each([
  ["three lines of context", "abcdefghi", "abcdXYfghi", ["2,2 bcd-e+X+Yfgh"]],
  ["less context at a file's ends", "abc", "aXc", ["1,1 a-b+Xc"]],
  ["one hunk where two contexts meet", "abcdefgh", "XbcdefgY", ["1,1 -a+Xbcdefg-h+Y"]],
  ["two hunks where they do not", "abcdefghi", "bcdefghY", ["1,1 -abcd", "6,5 fgh-i+Y"]],
  ["every line of a new file", undefined, "ab", ["1,1 +a+b"]],
  ["every line of a deleted file", "ab", undefined, ["1,1 -a-b"]],
])("a diff has %s", (_, before, after, hunks) => {
  expect(diffBetween(before, after).hunks.map(brief)).toEqual(hunks);
});

test("each line is numbered on the sides that have it", () => {
  const lines = numbered(diffBetween("abc", "aXYc").hunks[0]);
  expect(lines.map(({ base = "-", head = "-", text }) => base + text + head)).toEqual([
    "1a1",
    "2b-",
    "-X2",
    "-Y3",
    "3c4",
  ]);
});

test("a file is of the kind that it last had, and only a renamed one has a previous path", () => {
  const [before, after] = [
    { path: "old", kind: "binary", text: "" },
    { path: "new", kind: "symlink", text: "" },
  ];
  const files = [
    { path: "new", status: "renamed", before, after, hunks: [] },
    { path: "old", status: "deleted", before, hunks: [] },
  ];
  expect(files.map(diffOf)).toEqual([
    { path: "new", previousPath: "old", status: "renamed", kind: "symlink", hunks: [] },
    { path: "old", status: "deleted", kind: "binary", hunks: [] },
  ]);
});
