import { phpcs } from "../../../src/linters/php/phpcs.ts";
import { testLinter } from "../../support/linters.js";

testLinter(phpcs, {
  setup: {
    "phpcs.xml.dist":
      '<ruleset name="a"><file>src</file><rule ref="Generic.PHP.LowerCaseConstant"/><rule ref="Squiz.PHP.Eval"><type>error</type></rule></ruleset>\n',
  },
  clean: { "src/a.php": "<?php\necho true;\n", "legacy/b.php": "<?php\necho TRUE;\n" },
  faulty: { "src/a.php": "<?php\necho TRUE;\neval($a);\n" },
  finds: [
    "src/a.php:2 warning Generic.PHP.LowerCaseConstant.Found",
    "src/a.php:3 error Squiz.PHP.Eval.Discouraged",
  ],
  onDemand: true,
});
