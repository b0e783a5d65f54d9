import { eslint, semistandard, standard, xo } from "../../../src/linters/javascript/eslint.ts";
import { testLinter } from "../../support/linters.js";

testLinter(eslint, {
  packages: ["eslint"],
  setup: { "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error", "no-var": "warn" } }];\n' },
  clean: { "app.js": "export const total = 1;\n" },
  faulty: { "app.js": "export const total = missing;\nvar extra = 2;\n" },
  finds: ["app.js:1 error no-undef", "app.js:2 warning no-var"],
});

testLinter(xo, {
  onDemand: true,
  setup: { "package.json": '{ "type": "module", "scripts": { "lint": "xo" } }' },
  clean: { "a.js": "export const a = 1;\n" },
  faulty: { "a.js": "export const a = 1;\ndebugger;\n" },
  finds: ["a.js:2 error no-debugger"],
});

testLinter(standard, {
  onDemand: true,
  setup: { "package.json": '{ "scripts": { "test": "standard && node --test" } }' },
  clean: { "a.js": "exports.a = 1\n" },
  faulty: { "a.js": "exports.a = 1;\nvar b = 2\nexports.b = b\n" },
  finds: ["a.js:1 error semi", "a.js:2 warning no-var"],
});

testLinter(semistandard, {
  onDemand: true,
  setup: { "package.json": '{ "scripts": { "lint": "semistandard" } }' },
  clean: { "a.js": "exports.a = 1;\n" },
  faulty: { "a.js": "exports.a = 1\n" },
  finds: ["a.js:1 error semi"],
});
