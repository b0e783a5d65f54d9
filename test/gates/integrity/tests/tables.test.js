import { expect, test } from "vitest";
import { rulesFor } from "./support.js";

const java = (members) => `class FeeTest {\n${members}\n}\n`;
const both = (write) => write("light", 1, 4) + write("heavy", 30, 200);
const javaTests = (check) => both((name, kg, fee) => `@Test void ${name}() {\n${check(kg, fee)};\n}\n`);

const PLAIN = {
  "FeeTest.java": java(javaTests((kg, fee) => `assertEquals(${fee}, Fee.of(${kg}))`)),
  "fee.test.js": both((name, kg, fee) => `it("${name}", () => {\nexpect(fee(${kg})).toBe(${fee});\n});\n`),
  "test_fee.py": both((name, kg, fee) => `def test_${name}():\n    assert fee(${kg}) == ${fee}\n`),
  "tests/fee.rs": both((name, kg, fee) => `#[test]\nfn ${name}() { assert_eq!(fee(${kg}), ${fee}); }\n`),
  "spec/fee_spec.rb": both((name, kg, fee) => `it "${name}" do\nexpect(fee(${kg})).to eq(${fee})\nend\n`),
};

/** The part between « and » is one row. */
// biome-ignore format: a table
const TABLES = [
  ["an annotation", "FeeTest.java", java('@ParameterizedTest\n@CsvSource({"1, 4"«, "30, 200"»})\nvoid fees(int kg, int e) {\nassertEquals(e, Fee.of(kg));\n}')],
  ["an object", "fee.test.js", 'const all = { 1: 4«, 30: 200» };\nit("all", () => {\nfor (const [k, e] of Object.entries(all)) expect(fee(+k)).toBe(e);\n});\n'],
  ["a helper's calls", "fee.test.js", "function row(k, e) {\nit('costs', () => {\nexpect(fee(k)).toBe(e);\n});\n}\nrow(1, 4);\n«row(30, 200);»\n// row(30, 200);\n"],
  ["a data file", "fee.test.js", 'it.each(cases)("%s", (k, e) => {\nexpect(fee(k)).toBe(e);\n});\n', "[[1, 4]«, [30, 200]»]"],
  ["a fixture", "test_fee.py", "@pytest.fixture(params=[(1, 4)«, (30, 200)»])\ndef row(request):\n    return request.param\ndef test_all(row):\n    assert fee(row[0]) == row[1]\n"],
  ["a macro's calls", "tests/fee.rs", "macro_rules! row { ($n:ident, $k:expr, $e:expr) => { #[test] fn $n() { assert_eq!(fee($k), $e); } }; }\nrow!(a, 1, 4);\n«row!(b, 30, 200);»\n"],
  ["a hash", "spec/fee_spec.rb", '{ 1 => 4«, 30 => 200» }.each do |k, e|\nit "costs" do\nexpect(fee(k)).to eq(e)\nend\nend\n'],
];

test.each(TABLES)(
  "tests may become the rows of %s, if none is lost",
  async (_what, file, text, data = "") => {
    const rules = (row) => {
      const [code, cases] = [text, data].map((it) => it.replace(/«(.*)»/, row));
      return rulesFor({ [file]: PLAIN[file] }, { [file]: code, "cases.json": cases });
    };
    expect(await rules("$1")).toBe("");
    expect(await rules("")).toContain("test-deleted");
  },
);

test("a Java helper is followed into its overload", async () => {
  const outer = 'void assertFee(int e, int kg) {\nassertFee(e, kg, "fee");\n}\n';
  const inner = "void assertFee(int e, int kg, String why) {\nassertEquals(e, Fee.of(kg), why);\n}\n";
  const helped = java(javaTests((kg, fee) => `assertFee(${fee}, ${kg})`) + outer + inner);
  const rules = (before, after) => rulesFor({ "FeeTest.java": before }, { "FeeTest.java": after });
  expect(await rules(PLAIN["FeeTest.java"], helped)).toBe("");
  expect(await rules(helped, helped.replace(/assertEquals.*/, ""))).toContain("assertion-removed!");
  expect(await rules(helped, helped.replace(/assertFee\(e.*/, ""))).toContain("assertion-removed!");
});
