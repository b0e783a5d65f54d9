import { pylint } from "../../../src/linters/python/pylint.ts";
import { testLinter } from "../../support/linters.js";

testLinter(pylint, {
  onDemand: true,
  setup: { ".pylintrc": "[MAIN]\ndisable=C\nignore-paths=^made/\n" },
  clean: { "app.py": "import os\n\nprint(os.name)\n" },
  faulty: { "app.py": "import os\n\nprint(name)\n", "made/other.py": "print(name)\n" },
  finds: ["app.py:1 warning unused-import", "app.py:3 error undefined-variable"],
});
