import { clangTidy } from "../../../src/linters/c/clang-tidy.ts";
import { testLinter } from "../../support/linters.js";

testLinter(clangTidy, {
  setup: {
    ".clang-tidy":
      "Checks: -*,clang-analyzer-core.*,misc-redundant-expression\nWarningsAsErrors: clang-analyzer-*\n",
    "compile_flags.txt": "-DONE=1\n",
  },
  clean: { "a.c": "int f(int a) { return a + ONE; }\n" },
  faulty: { "a.c": "int f(int a) { return a == a; }\nint g(void) { int *p = 0; return *p; }\n" },
  finds: ["a.c:1 warning misc-redundant-expression", "a.c:2 error clang-analyzer-core.NullDereference"],
  onDemand: true,
});
