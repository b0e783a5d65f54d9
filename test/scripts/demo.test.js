import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { checkoutRoot, tempDir } from "../support/project.js";

/** Runs the demo of the checkout at `root` with no git identity, and lists what it left behind. */
function demo(root) {
  const env = { PATH: process.env.PATH, HOME: tempDir(), TMPDIR: tempDir() };
  const run = spawnSync(process.execPath, [path.join(root, "scripts/demo.mjs")], { env, encoding: "utf8" });
  return { ...run, leftBehind: fs.readdirSync(env.TMPDIR).filter((name) => name.startsWith("proofmark")) };
}

function copyOfDemo() {
  const root = tempDir();
  for (const name of ["scripts", "examples"]) {
    fs.cpSync(path.join(checkoutRoot, name), path.join(root, name), { recursive: true });
  }
  return root;
}

test("the demo shows the example's bug being caught, and cleans up", () => {
  const { status, stdout, leftBehind } = demo(checkoutRoot);
  expect(stdout).toMatch(
    /✓ tests[\s\S]*quantity: 50 }\]\) +8500 → 9500[\s\S]*`bulkDiscount`[\s\S]*✗ Blocked/,
  );
  expect(status).toBe(0);
  expect(leftBehind).toEqual([]);
});

test.each([
  ["passes the change", "process.exit(0)"],
  ["cannot decide", "process.exit(3)"],
  ["crashes", "throw new Error('broken')"],
])("the demo fails when Proofmark %s", (_title, program) => {
  const root = copyOfDemo();
  fs.mkdirSync(path.join(root, "dist"));
  fs.writeFileSync(path.join(root, "dist/proofmark.js"), program);

  const { status, stderr, leftBehind } = demo(root);
  expect(stderr).toContain("should have blocked this change");
  expect(status).toBe(1);
  expect(leftBehind).toEqual([]);
});

test("the demo says how to build when nothing is built", () => {
  const { status, stderr } = demo(copyOfDemo());
  expect(stderr).toContain("npm ci");
  expect(status).toBe(1);
});
