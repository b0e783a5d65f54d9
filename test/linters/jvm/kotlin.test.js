import { detekt } from "../../../src/linters/jvm/detekt.ts";
import { ktlint } from "../../../src/linters/jvm/ktlint.ts";
import { testLinter } from "../../support/linters.js";

const clean = { "Cart.kt": "fun total(): Int = 1\n" };

testLinter(ktlint, {
  onDemand: true,
  setup: { ".editorconfig": "root = true\n\n[*.kt]\nktlint_code_style = intellij_idea\n" },
  clean,
  faulty: { "Cart.kt": "fun total(): Int =  1\n" },
  finds: ["Cart.kt:1 warning function-start-of-body-spacing", "Cart.kt:1 warning no-multi-spaces"],
});

testLinter(detekt, {
  onDemand: true,
  setup: { "config/detekt/detekt.yml": "empty-blocks:\n  EmptyFunctionBlock:\n    active: true\n" },
  clean,
  faulty: { "Cart.kt": "fun total() {}\n" },
  finds: ["Cart.kt:1 warning EmptyFunctionBlock"],
});
