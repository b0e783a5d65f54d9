import { expect, test } from "vitest";
import { mypy } from "../../../src/linters/python/mypy.ts";
import { linted, testLinter } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const width = (type) => `def width() -> ${type}:\n    return ${type}()\n`;
const setup = {
  "mypy.ini": "[mypy]\npretty = true\n",
  "shop/__init__.py": "",
  "shop/page.py": "from shop.size import width\n\nmargin: int = width()\n",
};

testLinter(mypy, {
  onDemand: true,
  setup,
  clean: { "shop/size.py": width("int") },
  faulty: { "shop/size.py": `import absent\n${width("str")}` },
  finds: ["shop/size.py:1 warning import-not-found", "shop/page.py:3 error assignment"],
});

testWith("mypy")("an edit of the same size is seen in an importer, though mypy keeps a cache", async () => {
  const repo = project({ ...setup, "shop/size.py": width("int") });
  const { found } = await linted(repo.write({ "shop/size.py": width("str") }));
  expect(found).toEqual(["shop/page.py:3 mypy/assignment"]);
});

test("tox runs it only if a command does, and not for being a dependency", () => {
  const { section } = mypy.usedWhen.find(({ file }) => file.includes("tox.ini"));
  const installs = "[testenv]\ndeps = pytest\n    mypy\n";
  expect([installs, `${installs}commands = mypy shop\n`].map(section)).toEqual([undefined, "mypy shop"]);
});

testWith("mypy")("a plug-in that is not installed leaves a gap, and blames no code", async () => {
  const repo = project({ "mypy.ini": "[mypy]\nplugins = absent\n" });
  const { lint, found } = await linted(repo.write({ "size.py": width("int") }));
  expect([lint.result, found]).toEqual(["PARTIAL", []]);
});
