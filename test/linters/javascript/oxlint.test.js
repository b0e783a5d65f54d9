import { oxlint } from "../../../src/linters/javascript/oxlint.ts";
import { testLinter } from "../../support/linters.js";

testLinter(oxlint, {
  onDemand: true,
  setup: { ".oxlintrc.json": '{ "rules": { "no-debugger": "error" }, "ignorePatterns": ["ignored.js"] }\n' },
  clean: { "app.js": "export const total = 1;\n" },
  faulty: { "app.js": "debugger;\nconst total = 1;\nexport {};\n", "ignored.js": "debugger;\n" },
  finds: ["app.js:1 error eslint/no-debugger", "app.js:2 warning eslint/no-unused-vars"],
});
