import { pyright } from "../../../src/linters/python/pyright.ts";
import { testLinter } from "../../support/linters.js";

testLinter(pyright, {
  onDemand: true,
  setup: { "pyrightconfig.json": "{}\n", "page.py": "from size import width\n\nmargin: int = width\n" },
  clean: { "size.py": "width = 1\n" },
  faulty: { "size.py": "import absent\n\nwidth = 'wide'\n" },
  finds: ["size.py:1 warning reportMissingImports", "page.py:3 error reportAssignmentType"],
});
