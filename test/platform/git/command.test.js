import { expect, test } from "vitest";
import { spawnGit } from "../../../src/platform/git/command.ts";
import { tempDir } from "../../support/project.js";

test('a git that was killed has not answered "no"', async () => {
  // An alias's shell is git's own child.
  const args = ["-c", "alias.die=!kill -9 $PPID", "die"];
  await expect(spawnGit(args, { cwd: tempDir(), env: process.env })).rejects.toThrow("ended by SIGKILL");
});
