import { flake8 } from "../../../src/linters/python/flake8.ts";
import { testLinter } from "../../support/linters.js";

testLinter(flake8, {
  onDemand: true,
  setup: { ".flake8": "[flake8]\nexclude = made\nshow-source = true\n" },
  clean: { "app.py": "print(1)\n" },
  faulty: { "app.py": "print( name)\n", "made/other.py": "print(name)\n" },
  finds: ["app.py:1 warning E201", "app.py:1 error F821"],
});
