import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { checkoutRoot } from "../support/project.js";

const read = (file) => fs.readFileSync(path.join(checkoutRoot, file), "utf8");
const undocumented = (names) =>
  names.filter((name) => !new RegExp(`\`${name}[\`(]`).test(read("docs/library.md")));

test("the library's reference names every export", () => {
  const names = read("src/index.ts")
    .match(/(?<=\{)[^}]+/g)
    .flatMap((list) => list.match(/\b(?!type\b)\w+/g));
  expect(names).toContain("judge");
  expect(undocumented(names)).toEqual([]);
});

test("it names every option of judge", () => {
  const names = read("src/pipeline/options.ts").match(/(?<=^ {2})\w+(?=\?:)/gm);
  expect(names).toContain("cwd");
  expect(undocumented(names)).toEqual([]);
});
