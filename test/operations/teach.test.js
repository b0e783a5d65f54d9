import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { scriptedModel } from "../support/scripted-model.js";

test("learn keeps what the last review offered, each fact once, in a file that stays small", async () => {
  const model = scriptedModel([{ reply: { findings: [], learned: ["Dates are UTC.", "Ids are text."] } }]);
  const file = ".proofmark/learned.md";
  const repo = project({ "proofmark.yaml": model.config(), [file]: "Facts\r\n- Dates are UTC." });
  await repo.write({ "a.js": "export const a = 1;\n" }).judge({ only: ["review"] });
  expect(repo.cli(["learn"]).stdout).toContain("- Ids are text.");
  expect(repo.cli(["learn", "x".repeat(4000)])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Delete the facts"),
  });
  expect(repo.read(file)).toBe("Facts\r\n- Dates are UTC.\r\n- Ids are text.\r\n");
});

test("a shadow lens with no record is promoted only by force, and a built-in one is copied", () => {
  const lens = "---\nname: money\n# On trial.\nshadow: true\n---\nWhole cents.\n";
  const repo = project({ ".proofmark/lenses/cents.md": lens });
  const promote = (...args) => repo.cli(["lens", "promote", ...args]);
  expect(promote("money").stderr).toContain("0 judged findings");
  expect([promote("money", "--force").code, promote("change-scope", "--force").code]).toEqual([0, 0]);
  expect(repo.read(".proofmark/lenses/cents.md")).toBe(lens.replace("true", "false"));
  expect(promote("money").stderr).toContain("Those in shadow are: doc-completeness.");
});
