import { spawn } from "node:child_process";
import { expect, test } from "vitest";
import { ObjectReader } from "../../../src/platform/git/object-reader.ts";
import { project } from "../../support/project.js";

const readerIn = (cwd) => new ObjectReader(() => spawn("git", ["cat-file", "--batch"], { cwd }));

test("reads that overlap each get their own answers, whatever the sizes", async () => {
  const large = "0123456789 blob 3\n".repeat(40_000);
  const reader = readerIn(project({ large, empty: "", "a b/small": "x" }).root);
  const asked = [["large", "missing", "empty"], ["a b", "a b/small"], [], ["large"]];
  const answers = await Promise.all(asked.map((paths) => reader.read(paths.map((path) => `HEAD:${path}`))));
  expect(
    answers.map((objects) => objects.map((one) => (one?.type === "blob" ? String(one.content) : one?.type))),
  ).toEqual([[large, undefined, ""], ["tree", "x"], [], [large]]);
});

test("a read that ends git fails with its complaint, and the next starts it again", async () => {
  const reader = readerIn(project({ file: "text" }).root);
  await expect(reader.read(["HEAD:../outside"])).rejects.toThrow(/outside repository/);
  expect(await reader.read(["HEAD:file"])).toMatchObject([{ type: "blob", content: Buffer.from("text") }]);
});
