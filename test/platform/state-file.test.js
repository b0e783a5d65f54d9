import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readBranchName } from "../../src/platform/git/branch.ts";
import { withLock } from "../../src/platform/lock.ts";
import { StateFile } from "../../src/platform/state-file.ts";
import { project, tempDir } from "../support/project.js";

const counter = () => new StateFile(path.join(tempDir(), "deep/state.json"), { version: 1, count: 0 });
const increment = (file) => file.update((state) => ({ ...state, count: state.count + 1 }));

test("updates at the same time all count, and leave only the file", async () => {
  const file = counter();
  await Promise.all(Array.from({ length: 12 }, () => increment(file)));
  expect([file.read().count, fs.readdirSync(path.dirname(file.path))]).toEqual([12, ["state.json"]]);
});

test("a lock whose holder has died is taken over", async () => {
  const lock = path.join(tempDir(), "lock");
  const [host] = await withLock(lock, () => fs.readdirSync(lock)[0].split("."));
  fs.mkdirSync(lock);
  fs.writeFileSync(path.join(lock, `${host}.${spawnSync("true").pid}.x`), "");
  expect(await withLock(lock, () => "ran")).toBe("ran");
});

test.each([
  ['{"version": 1, "cou', /is damaged/],
  ['{"version": 2}', /version 2, from a newer Proofmark/],
])("%s is refused and left as it is", async (text, message) => {
  const file = counter();
  await increment(file);
  fs.writeFileSync(file.path, text);
  await expect(increment(file)).rejects.toThrow(message);
  expect(fs.readFileSync(file.path, "utf8")).toBe(text);
});

test("the branch is known during a rebase, and not when HEAD is detached", () => {
  const repo = project().commit("Second");
  const branch = () => readBranchName({ gitDir: repo.path(".git") });
  repo.git("-c", "sequence.editor=echo break >", "rebase", "--interactive", "HEAD~1");
  expect(branch()).toBe("main");
  repo.git("rebase", "--abort");
  repo.git("switch", "--detach");
  expect(branch()).toBeUndefined();
});
