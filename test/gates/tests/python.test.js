import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const files = {
  "size.py": "width = 1\n",
  "test_size.py": "from size import width\n\ndef test_width():\n    assert [width] == [1]\n",
};
const judge = (more) =>
  project({ ...files, ...more })
    .write({ "size.py": "width = 2\n" })
    .judge({ only: ["tests"] });

testWith("pytest")("a package that is not installed is blamed on the environment", async () => {
  const verdict = await judge({ "conftest.py": "import absent_package\n" });
  expect(verdict.row("tests").result).toBe("ERROR");
  expect(JSON.stringify(verdict.row("tests"))).toContain("activate the virtual environment");
  expect(verdict.findings[0].suggestion).toContain('Python cannot find "absent_package"');
});

testWith("pytest")("pytest's explanation of a failure is given once", async () => {
  const [{ detail }] = (await judge({})).findings;
  expect(detail.match(/At index 0 diff/g)).toHaveLength(1);
  expect(detail).toContain("assert [width] == [1]");
});

testWith("python3")(
  "plain unittest in a file that CI hands to pytest runs where pytest is not installed",
  async () => {
    const repo = project({
      ".gitignore": "venv\n",
      "tox.ini": "[pytest]\n[testenv]\ncommands = pytest test.py\n",
      "size.py": "width = 1\n",
      "test.py":
        "import unittest, size\n\nclass Size(unittest.TestCase):\n    def test_width(self):\n        self.assertEqual(size.width, 1)\n",
    });
    execFileSync("python3", ["-m", "venv", "--without-pip", repo.path("venv")]);
    const { blocking } = await repo.write({ "size.py": "width = 2\n" }).judge({ only: ["tests"] });
    expect(blocking).toMatchObject([{ rule: "introduced", file: "test.py" }]);
  },
);
