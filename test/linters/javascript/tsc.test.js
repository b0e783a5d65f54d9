import { tsc } from "../../../src/linters/javascript/tsc.ts";
import { testLinter } from "../../support/linters.js";

testLinter(tsc, {
  packages: ["typescript"],
  setup: { "tsconfig.json": '{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] } }\n' },
  clean: { "app.ts": "export const total: number = 1;\n" },
  faulty: {
    "app.ts": 'export const total: number = "1";\nexport const f: (a: string) => void = (a: number) => a;\n',
  },
  finds: ["app.ts:1 error TS2322", "app.ts:2 error TS2322"],
});
