import { expect, test } from "vitest";
import { findReaders } from "../../src/languages/readers.ts";
import { Repository } from "../../src/platform/git/repository.ts";
import { Tree } from "../../src/platform/git/tree.ts";
import { project } from "../support/project.js";

test.each([
  ["README.md", "src/lib.rs", '#![doc = include_str!("../README.md")]', true],
  ["help/usage.md", "main.go", "//go:embed help/*.md", true],
  ["help/usage.md", "main.go", "//go:embed help", true],
  ["prompts/a.md", "app.py", 'open(f"prompts/{name}.md")', true],
  ["prompts/a.md", "app.py", '(ROOT / "prompts" / name).read_text()', true],
  ["guide.rst", "pyproject.toml", 'addopts = "--doctest-glob=*.rst"', true],
  ["README.md", "pyproject.toml", 'addopts = "--doctest-glob=*.rst"', false],
  ["README.md", "setup.py", 'open("README.md")', false],
  ["README.md", "app.py", 'open("template/README.md")', false],
  ["README.md", "app.py", '# See "README.md"\nopen(name)', false],
  ["README.md", "app.py", 'print("README.md")', false],
  ["docs/a.md", "app.py", 'open("docs/b.md")', false],
  ["CHANGELOG.md", "scripts/release.js", 'readFileSync("CHANGELOG.md")', false],
])("whether %s is read by a %s of %j: %s", async (path, reader, text, isRead) => {
  const repo = project({ [reader]: `${text}\n` });
  const tree = new Tree(await Repository.open(repo.root), repo.git("write-tree"));
  expect((await findReaders([{ path }], tree)).get(path)).toEqual(isRead ? [reader] : undefined);
});
