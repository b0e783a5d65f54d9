import { expect, test } from "vitest";
import { project } from "../../support/project.js";

test("a character is weighed by where it stands, old ones are silent, and strict blocks every new one", async () => {
  const repo = project({ "old.js": "const a = 'x\u200by';\n" }).write({
    "old.js": "export const b = 'x\u200by';\n",
    "a.jsx":
      "f('\u{1f600}\u{1f600}\u4f60\u597d \u2014');\n// \u2014\nlet p\u0430ss;\nf('\u0430dmin');\nf(<p>a \u2014 b</p>, /\u2014/);\n",
    "b.py": "x = '\u{1f600}\u4f60\u597d\u4f60\u597d\u2014'\n# \u2026\n",
    "notes.md": "One \u2014 two\n",
  });
  const { findings } = await repo.judge({ only: ["unicode"] });
  expect(findings.map(({ file, line, severity, blocking }) => [file, line, severity, blocking])).toEqual([
    ["a.jsx", 3, "P1", true],
    ["a.jsx", 4, "P2", false],
    ["a.jsx", 2, "P3", false],
    ["b.py", 2, "P3", false],
  ]);
  expect(findings[0].issue).toContain("U+0430 CYRILLIC SMALL LETTER A");
  const strict = await repo.judge({ only: ["unicode"], profile: "strict" });
  expect([...new Set(strict.blocking.map(({ file }) => file))]).toEqual(["a.jsx", "b.py", "notes.md"]);
});

test("in docs a zero-width space is a note, and a message of zero-width characters blocks", async () => {
  const verdict = await project({ "a.js": "" })
    .write({
      "translated.md": "An average \u200b\u200bshop\n",
      "hidden.md": "Shop\u200b\u200c\u200c\u200b.\n",
    })
    .judge({ only: ["unicode"] });
  expect(verdict.findings).toContainEqual(expect.objectContaining({ file: "translated.md", severity: "P3" }));
  expect([...new Set(verdict.blocking.map(({ file }) => file))]).toEqual(["hidden.md"]);
});
