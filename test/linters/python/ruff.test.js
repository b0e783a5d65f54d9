import { ruff } from "../../../src/linters/python/ruff.ts";
import { testLinter } from "../../support/linters.js";

testLinter(ruff, {
  setup: { "ruff.toml": '[lint]\nselect = ["F", "W"]\n' },
  clean: { "app.py": "import os\n\nprint(os.name)\n" },
  faulty: { "app.py": "import os\n\nprint(name) \n" },
  finds: ["app.py:1 error F401", "app.py:3 error F821", "app.py:3 warning W291"],
});
