import { expect, test } from "vitest";
import { bearingOf, ruleFilesAmong } from "../../../../src/gates/review/rules/rule-files.ts";

const files = ["web/src/cart.ts"];

test("files of rules govern their own folder, and the outermost come first", () => {
  const governing = [
    ".cursorrules",
    "web/GEMINI.md",
    ".github/copilot-instructions.md",
    ".github/CONTRIBUTING.md",
    ".github/instructions/a.instructions.md",
    "web/.cursor/rules/ui/a.mdc",
  ];
  const others = ["api/AGENTS.md", "we/AGENTS.md", "MYAGENTS.md", ".cursor/rules/a.png", "README.md"];
  expect(ruleFilesAmong([governing.at(-1), ...others, ...governing.slice(0, -1)], files)).toEqual(governing);
});

test.each([
  ["globs: *.py, src/*.{js,ts} # code", "binding"],
  ['globs: ["*.py", "*.ts"]', "binding"],
  ['globs:\n  - "*.py"\n  - "*.ts"', "binding"],
  ['applyTo: "**/*.py,**/*.ts"', "binding"],
  ["globs: *.py\nalwaysApply: true", "binding"],
  ["globs: *.py\nalwaysApply: false", "none"],
  ['applyTo: "**"\nexcludeAgent: "code-review"', "none"],
  ["description: Money\nglobs:\nalwaysApply: false", "optional"],
])("a rule under %j is %s", (head, bearing) => {
  expect(bearingOf("web/.cursor/rules/a.mdc", `---\n${head}\n---\nText.\n`, files)).toBe(bearing);
});

test("a rule with no front matter binds, and a guide for people does not", () => {
  expect([".cursor/rules/a.md", "CONTRIBUTING.md"].map((path) => bearingOf(path, "Text.", files))).toEqual([
    "binding",
    "optional",
  ]);
});
