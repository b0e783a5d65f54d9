import { expect, test } from "vitest";
import { findImporters } from "../../../src/linters/python/importers.ts";
import { mypy } from "../../../src/linters/python/mypy.ts";

const [APP, MADE, TEST] = ["src/shop/app.py", "src/shop/made.py", "tests/test_app.py"];
const ALL = [APP, MADE, TEST];
const hook = (more) => `repos:\n- repo: local\n  hooks:\n  - id: mypy\n    ${more}\n`;

function treeOf(files) {
  return {
    paths: async () => new Set(Object.keys(files)),
    read: async (file) => files[file],
    readAll: async (names) => new Map([...names].map((name) => [name, files[name]])),
  };
}

test.each([
  ["nothing says", { "mypy.ini": "[mypy]\n" }, ALL],
  ["files", { "mypy.ini": "[mypy]\nfiles =\n  src/**/app.py,\n  tests\n" }, [APP, TEST]],
  ["packages", { "pyproject.toml": '[tool.mypy]\npackages = ["shop"]\n' }, [APP, MADE]],
  [
    "a verbose exclude",
    { "pyproject.toml": "[tool.mypy]\nexclude = '''(?x)(\n ^tests/ # slow\n | made\\.py$\n)'''" },
    [APP],
  ],
  ["broken settings", { "pyproject.toml": "[tool.mypy]\nfiles = [" }, ALL],
  ["a Makefile", { Makefile: "types:\n\tmypy --exclude tests src/\n" }, [APP, MADE]],
  ["a call on everything", { Makefile: "a:\n\tmypy src\nb:\n\tmypy .\n" }, ALL],
  ["a variable", { Makefile: "types:\n\tmypy $(SOURCES)\n" }, ALL],
  ["tox", { "tox.ini": "envlist = mypy, tests\ncommands = mypy {toxinidir}/src\n" }, [APP, MADE]],
  ["nox", { "mypy.ini": "", "noxfile.py": 'session.run("mypy", "-p", "shop")\n' }, [APP, MADE]],
  [
    "a hook that names its paths",
    { ".pre-commit-config.yaml": hook("pass_filenames: false\n    args: [src]") },
    [APP, MADE],
  ],
  ["a hook", { ".pre-commit-config.yaml": `exclude: made\n${hook("files: ^src/")}` }, [APP]],
  [
    "a hook and a script",
    { ".pre-commit-config.yaml": hook("exclude: ^src/"), Makefile: `a:\n\tmypy ${APP}` },
    [APP, TEST],
  ],
])("a checker takes what the project gives it: %s", async (_, files, taken) => {
  const tree = treeOf({ ...files, ...Object.fromEntries(ALL.map((file) => [file, ""])) });
  const takes = await mypy.readFileFilter({ folder: ".", config: Object.keys(files)[0], files: [] }, tree);
  expect(ALL.filter(takes)).toEqual(taken);
});

test("the importers of a deleted module are checked, and theirs", async () => {
  const tree = treeOf({ "a.py": "import gone\n", "b.py": "from a import gone\n", "c.py": "import os\n" });
  expect(await findImporters(["gone.py"], tree)).toEqual(["gone.py", "a.py", "b.py"]);
});
