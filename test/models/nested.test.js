import { spawnSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { project, tempDir } from "../support/project.js";

test("a run inside a reviewer ends at once, and not as a pass", () => {
  const { status, stderr } = spawnSync(process.execPath, [path.resolve("dist/proofmark.js")], {
    cwd: tempDir(),
    env: { PROOFMARK_NESTED: "1" },
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("nothing was checked")]);
});

test.each([
  ["run --skip review --only syntax", 1],
  ["run --skip review --oversee", 2],
  ["run --skip review --draft-tests", 2],
  ["fix --skip review", 2],
])("inside a builder, proofmark %s exits %i", (args, code) => {
  const broken = project().write({ "a.json": "{" });
  expect(broken.cli(args.split(" "), { env: { PROOFMARK_NESTED: "1" } }).code).toBe(code);
});
