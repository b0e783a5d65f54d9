import { cppcheck } from "../../../src/linters/c/cppcheck.ts";
import { testLinter } from "../../support/linters.js";

testLinter(cppcheck, {
  setup: { ".cppcheck-suppressions": "zerodiv\n" },
  clean: { "a.c": "int f(int a) { return a / 0; }\n" },
  faulty: { "a.c": 'int f(void) { int a[2] = {0}; return a[2]; }\nvoid g(void) { printf("a", 1); }\n' },
  finds: ["a.c:1 error arrayIndexOutOfBounds", "a.c:2 warning wrongPrintfScanfArgNum"],
  onDemand: true,
});
