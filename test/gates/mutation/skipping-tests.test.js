import { expect, test } from "vitest";
import { maySkipItself } from "../../../src/gates/mutation/skipping-tests.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { Tree } from "../../../src/platform/git/tree.ts";
import { project } from "../../support/project.js";

test.each([
  ["a.test.js", 'it("should skip blanks", () => {\n  // We skip them.\n});', false],
  ["a.test.js", 'it.skip("later", () => {});', false],
  ["test_a.py", "@pytest.mark.skip\ndef test_later():\n    pass", false],
  ["a.test.js", 'it("online", (t) => { if (isOffline) t.skip(); });', true],
  ["a.test.js", 'if (isOffline)\n  it.skip("online", () => {});', true],
  ["a.test.js", 'const online = isOffline ? it.skip : it;\nonline("gets", () => {});', true],
  ["a.test.js", 'it("online", { skip: isOffline }, () => {});', true],
  ["a.test.js", 'it("online", function () {\n  get().catch(() => this.skip());\n});', true],
  ["a.test.js", 'it("online", function () {\n  if (get()) return;\n  this.skip();\n});', true],
  ["test_a.py", "def test_get():\n    try:\n        get()\n    except OSError:\n        pytest.skip()", true],
])("in %s, whether %j may skip itself is %s", async (file, text, expected) => {
  const repository = await Repository.open(project({ [file]: `${text}\n` }).root);
  const tree = new Tree(repository, (await repository.readHead()).tree);
  expect(await maySkipItself({ tests: () => true }, tree)).toBe(expected);
});
