import fc from "fast-check";
import { expect, test } from "vitest";
import { addedLines, headLineOf, linesIn } from "../../../src/core/change.ts";
import { linesOf } from "../../../src/core/text.ts";
import { decodeText, encodeLike } from "../../../src/platform/encoding.ts";
import { changeOf } from "../../support/change.js";
import { project } from "../../support/project.js";

const addedIn = (change) =>
  Object.fromEntries(change.files.map((file) => [file.path, [...addedLines(file)]]));
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

test("personal diff settings and attributes hide nothing", async () => {
  const repo = project({
    ".gitattributes": "hidden.txt -diff\n",
    "a.txt": "1\n2\n3\n4\n",
    "hidden.txt": "1\n2\n",
  });
  const settings = {
    "diff.noprefix": "true",
    "diff.mnemonicPrefix": "true",
    "diff.external": "true",
    "diff.context": "9",
    "diff.interHunkContext": "9",
    "color.ui": "always",
  };
  for (const setting of Object.entries(settings)) repo.git("config", ...setting);
  repo.write({ "a.txt": "one\n2\n3\nfour\n", "hidden.txt": "1\ntwo\n" });
  expect(addedIn(await changeOf(repo))).toEqual({ "a.txt": [1, 4], "hidden.txt": [2] });
});

test("any file name is read like any other", async () => {
  const names = ["папка/файл ü.txt", "-rf $(x).txt", 'quo"te\\.txt', "line\nbreak.txt", ":(glob)*.txt"];
  const each = (text) => Object.fromEntries(names.map((name) => [name, text(name)]));
  const repo = project(each((name) => `1\n${name.length}\n`)).write(each((name) => `one\n${name.length}\n`));
  expect(addedIn(await changeOf(repo))).toEqual(each(() => [1]));
});

test("a rename keeps its history, so only the edit is new", async () => {
  const body = "alpha\nbeta\ngamma\ndelta\n";
  const [file] = (
    await changeOf(project({ "old.txt": body }).write({ "old.txt": null, "new.txt": `${body}end\n` }))
  ).files;
  expect([file.status, file.before.path, [...addedLines(file)]]).toEqual(["renamed", "old.txt", [5]]);
});

test("text is decoded, and a change of encoding or line ends adds no lines", async () => {
  const repo = project({ "wide.txt": utf16("a\r\nb\r\n"), "crlf.txt": "a\nb\n", "latin.txt": "" });
  repo.write({
    "wide.txt": utf16("a\r\nnew\r\nb\r\n"),
    "crlf.txt": "\uFEFFa\r\nb\r\nc\r\n",
    "latin.txt": Buffer.from("Größe\n", "latin1"),
    "stray8.txt": Buffer.from("Größe, with a \0 in it\n", "latin1"),
    "stray.txt": "a comment with a \0 in it\n",
  });
  const change = await changeOf(repo);
  expect(change.files.map((file) => [file.after.text, [...addedLines(file)]])).toEqual([
    ["a\nb\nc\n", [3]],
    ["Größe\n", [1]],
    ["a comment with a \0 in it\n", [1]],
    ["Größe, with a \0 in it\n", [1]],
    ["a\nnew\nb\n", [2]],
  ]);
});

test("a Windows-1252 file is read and written back byte for byte", () => {
  const original = Buffer.from([0x80, 0x20, 0x93, 0xe9, 0x94, 0x81, 0x0d, 0x0a]);
  expect(decodeText(original)).toBe("€ “é”\u0081\n");
  expect(encodeLike(original, decodeText(original))).toEqual(original);
});

test("binaries, links and submodules are known for what they are", async () => {
  const repo = project({ link: "was a file\n" });
  repo.write({
    "logo.png": Buffer.from([137, 80, 0, 0, 255]),
    "zeros.bin": Buffer.alloc(40 << 20),
    link: null,
  });
  repo.link("link", "/etc/hostname").git("add", "--all");
  repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD")},sub`);
  const { files } = await changeOf(repo, { kind: "staged" });
  expect(files.map(({ after }) => [after.kind, after.text])).toEqual(
    ["symlink", "binary", "submodule", "binary"].map((kind) => [kind, ""]),
  );
});

test("a diff of several megabytes is read whole", async () => {
  const rows = (word) => Array.from({ length: 60_000 }, (_, row) => `${row},${word.repeat(10)}\n`).join("");
  const change = await changeOf(project({ "data.csv": rows("old") }).write({ "data.csv": rows("new") }));
  expect(addedLines(change.files[0]).size).toBe(60_000);
});

test("a text file past the limit is refused by name", async () => {
  const repo = project().write({ "dump.sql": "insert into t values (1);\n".repeat(1_400_000) });
  await expect(changeOf(repo)).rejects.toThrow(/dump\.sql holds 35 MB.*limit is 32 MB/);
});

test.each([
  ["git", (text) => text],
  ["the in-process diff", utf16],
])("every line outside the hunks of %s is the same on both sides", async (_, encode) => {
  const text = fc
    .array(fc.constantFrom("a", "b", "@@ -1 +1 @@", "index 1..2", ""))
    .map((lines) => `${lines.join("\n")}\n`);
  const pairs = fc.sample(fc.tuple(text, text), { seed: 7, numRuns: 60 });
  const side = (index) => Object.fromEntries(pairs.map((pair, name) => [name, encode(pair[index])]));
  const { files } = await changeOf(project(side(0)).write(side(1)));

  expect(files.length).toBeGreaterThan(50);
  for (const file of files) {
    const [before, after] = [linesOf(file.before.text), linesOf(file.after.text)];
    const removed = new Set(file.hunks.flatMap((hunk) => linesIn(hunk.removed)));
    const kept = linesIn({ start: 1, count: before.length }).filter((line) => !removed.has(line));
    expect(kept.map((line) => after[headLineOf(file, line) - 1])).toEqual(
      kept.map((line) => before[line - 1]),
    );
    expect(kept.length + addedLines(file).size).toBe(after.length);
  }
});

test("lone CRs end the lines of a file that has them throughout, and are data in any other", async () => {
  const repo = project({ "old.py": "a\rb\rc\r" }).write({ "old.py": "a\rb\rd\r", "stray.sh": "a\nb\rc\n" });
  expect(addedIn(await changeOf(repo))).toEqual({ "old.py": [3], "stray.sh": [1, 2] });
  expect(String(encodeLike(Buffer.from("a\rb\r"), "a\nc\n"))).toBe("a\rc\r");
});
