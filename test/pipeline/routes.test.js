import { expect, test } from "vitest";
import { project } from "../support/project.js";

const failing = { "proofmark.yaml": "test: { command: 'test ! -e changed' }\n", "src/a.js": "let a;\n" };

test.each([
  [{ "README.md": "# Hello\n", "docs/run.png": Buffer.from([137, 0, 0, 0]) }, "docs"],
  [{ "README.md": "# Hello\n", ".editorconfig": "root = true\n" }, "chore"],
  [{ "requirements.txt": "six\n" }, "code"],
  [{ ".github/workflows/ci.yml": "on: push\n" }, "code"],
  [{ "src/prompt.md": "Be brief.\n" }, "code"],
  [{ "src/a.js": null, "a.md": "let a;\n" }, "code"],
])("%j takes the %s route, whatever the intent says", async (files, route) => {
  const verdict = await project(failing).write(files).judge({ intent: "# docs" });
  expect([verdict.route, verdict.row("tests").result === "SKIP"]).toEqual([route, route !== "code"]);
});

test("the files that init adds start no test suite", async () => {
  const repo = project({ "package.json": '{ "scripts": { "test": "exit 1" } }' });
  repo.write({ "proofmark.yaml": "version: 1\n", ".mcp.json": "{}", ".claude/settings.json": "{}" });
  const verdict = await repo.judge();
  expect([verdict.route, verdict.row("tests").result]).toEqual(["code", "SKIP"]);
});

test("--only runs a gate that the route would pass by", async () => {
  const repo = project({ "proofmark.yaml": "smoke: { command: 'exit 1' }\n" }).write({
    "README.md": "# Hello\n",
  });
  expect((await repo.judge()).row("smoke").result).toBe("SKIP");
  expect((await repo.judge({ only: ["smoke"] })).row("smoke").result).toBe("FAIL");
});

test("a hotfix skips the other gates, and still runs the tests", async () => {
  const verdict = await project(failing)
    .write({ changed: "", "src/a.js": "let (\n" })
    .judge({ hotfix: true });
  expect([verdict.route, verdict.row("syntax").result, verdict.row("tests").result]).toEqual([
    "hotfix",
    "SKIP",
    "FAIL",
  ]);
});
