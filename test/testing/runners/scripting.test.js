import { execFileSync } from "node:child_process";
import { bats } from "../../../src/testing/runners/bats.ts";
import { minitest } from "../../../src/testing/runners/minitest.ts";
import { phpunit } from "../../../src/testing/runners/phpunit.ts";
import { pytest } from "../../../src/testing/runners/pytest.ts";
import { rspec } from "../../../src/testing/runners/rspec.ts";
import { unittest } from "../../../src/testing/runners/unittest.ts";
import { testRunner } from "../../support/runners.js";

/** A project in which `source`, with a minus for its plus, fails the test `adds` and leaves `other` passing. */
function calculator({ source, tests, others, more, line, names: [adds, later, other] }) {
  return {
    files: { ...Object.fromEntries([source, tests, others]), ...more },
    fault: { [source[0]]: source[1].replace("+", "-") },
    finds: `${tests[0]}:${line}`,
    results: [`failed ${adds}`, `skipped ${later}`, `passed ${other}`],
    selects: [
      [{ files: [others[0]] }, [other]],
      [{ names: [adds], bail: true }, [adds]],
    ],
  };
}

const python = (line) =>
  calculator({
    source: ["calc.py", "def add(a, b):\n    return a + b\n"],
    tests: [
      "tests/test_add.py",
      `import unittest
from calc import add
class Sums(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(1, 2), 3)
    @unittest.skip("later")
    def test_later(self): pass
`,
    ],
    others: [
      "tests/test_other.py",
      "import unittest\nclass Other(unittest.TestCase):\n    def test_other(self): pass\n",
    ],
    more: { ".gitignore": ".venv\n" },
    line,
    names: ["Sums > test_adds", "Sums > test_later", "Other > test_other"],
  });

testRunner(pytest, { ...python(5), needs: ["pytest"] });
testRunner(unittest, {
  ...python(4),
  needs: ["python3"],
  isLight: true,
  prepare: (repo) => execFileSync("python3", ["-m", "venv", "--without-pip", repo.path(".venv")]),
});

testRunner(bats, {
  needs: ["bats"],
  ...calculator({
    source: ["add.sh", "echo $(($1 + $2))\n"],
    tests: [
      "test/add.bats",
      '@test "adds (small)" {\n  [ "$(sh add.sh 1 2)" = 3 ]\n}\n@test "later" {\n  skip\n}\n',
    ],
    others: ["test/other.bats", '@test "other" {\n  true\n}\n'],
    line: 2,
    names: ["adds (small)", "later", "other"],
  }),
});

const RUBY = ["lib/calc.rb", "def add(a, b)\n  a + b\nend\n"];

testRunner(rspec, {
  needs: ["rspec"],
  ...calculator({
    source: RUBY,
    tests: [
      "spec/add_spec.rb",
      'require "calc"\nRSpec.describe "sums" do\n  it "adds" do\n    expect(add(1, 2)).to eq 3\n  end\n  it "later"\nend\n',
    ],
    others: ["spec/other_spec.rb", 'RSpec.describe("other") { it("works") {} }\n'],
    line: 4,
    names: ["sums adds", "sums later", "other works"],
  }),
});

testRunner(minitest, {
  needs: ["ruby"],
  ...calculator({
    source: RUBY,
    tests: [
      "test/add_test.rb",
      `require "calc"
class SumsTest < Minitest::Test
  def test_adds
    assert_equal 3, add(1, 2)
  end
  def test_later; skip; end
end
`,
    ],
    others: ["test/other_test.rb", 'describe("other") { it("works") { pass } }\n'],
    line: 4,
    names: ["SumsTest > test_adds", "SumsTest > test_later", "other > works"],
  }),
});

testRunner(phpunit, {
  needs: ["phpunit"],
  ...calculator({
    source: ["src/add.php", "<?php\nfunction add($a, $b) { return $a + $b; }\n"],
    tests: [
      "tests/SumsTest.php",
      `<?php
namespace Calc;
class SumsTest extends \\PHPUnit\\Framework\\TestCase {
  function testAdds() {
    $this->assertSame(3, add(1, 2));
  }
  function testLater() { $this->markTestSkipped(); }
}
`,
    ],
    others: [
      "tests/OtherTest.php",
      "<?php\nclass OtherTest extends PHPUnit\\Framework\\TestCase { function testOther() { $this->assertTrue(true); } }\n",
    ],
    more: {
      "phpunit.xml":
        '<phpunit bootstrap="src/add.php"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n',
    },
    line: 5,
    names: ["SumsTest > testAdds", "SumsTest > testLater", "OtherTest > testOther"],
  }),
});
