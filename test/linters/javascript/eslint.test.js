import { eslint } from "../../../src/linters/javascript/eslint.ts";
import { testLinter } from "../../support/linters.js";

testLinter(eslint, {
  packages: ["eslint"],
  setup: { "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error", "no-var": "warn" } }];\n' },
  clean: { "app.js": "export const total = 1;\n" },
  faulty: { "app.js": "export const total = missing;\nvar extra = 2;\n" },
  finds: ["app.js:1 error no-undef", "app.js:2 warning no-var"],
});
