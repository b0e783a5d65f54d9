import { semgrep } from "../../../src/linters/other/semgrep.ts";
import { testLinter } from "../../support/linters.js";

const rule = (id, severity) =>
  `rules:\n  - {id: no-${id}, pattern: ${id}(...), message: Avoid ${id}, languages: [python], severity: ${severity}}\n`;

testLinter(semgrep, {
  setup: { ".semgrep/eval.yml": rule("eval", "ERROR"), ".semgrep/style/print.yml": rule("print", "WARNING") },
  clean: { "a.py": "eval(a)  # nosemgrep\n", "notes.md": "eval(a)\n", ".semgrep/eval.py": "eval(a)\n" },
  faulty: { "a.py": "eval(b)\nprint(b)\n" },
  finds: ["a.py:1 error no-eval", "a.py:2 warning no-print"],
  onDemand: true,
});
