import { biome } from "../../../src/linters/javascript/biome.ts";
import { testLinter } from "../../support/linters.js";

testLinter(biome, {
  packages: ["@biomejs/biome"],
  setup: { "biome.json": '{ "files": { "includes": ["**", "!ignored.js"] } }\n' },
  clean: { "app.js": "export const total = 1;\n" },
  faulty: { "app.js": "debugger;\nexport let total = 1;\n", "ignored.js": "debugger;\n" },
  finds: ["app.js:1 error suspicious/noDebugger", "app.js:2 warning style/useConst"],
});
