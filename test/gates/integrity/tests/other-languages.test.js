import { describe, expect, test } from "vitest";
import { rulesFor } from "./support.js";

/** A path, a file around its tests, a test with a name and an opening statement, and a skip. */
const SAMPLES = [
  [
    "PriceTest.kt",
    (tests) => `class PriceTest {\n${tests}}\n`,
    (name, first) => `@Test fun ${name}() {\n${first}\nassertEquals(90, total(10))\n}\n`,
    "assumeTrue(false)",
  ],
  [
    "price_test.cc",
    String,
    (name, first) => `TEST(Price, ${name}) {\n${first}\nEXPECT_EQ(total(10), 90);\n}\n`,
    "GTEST_SKIP();",
  ],
  ["price.bats", String, (name, first) => `@test "${name}" {\n${first}\n[ "$(total 10)" = 90 ]\n}\n`, "skip"],
  [
    "price_spec.rb",
    (tests) => `describe Price do\n${tests}end\n`,
    (name, first) => `it "${name}" do\n${first}\nexpect(total(10)).to eq(90)\nend\n`,
    "skip",
  ],
  [
    "PriceTest.php",
    (tests) => `<?php class PriceTest {\n${tests}}\n`,
    (name, first) => `function ${name}() {\n${first}\n$this->assertSame(90, total(10));\n}\n`,
    "$this->markTestSkipped();",
  ],
  [
    "PriceTests.swift",
    (tests) => `class PriceTests: XCTestCase {\n${tests}}\n`,
    (name, first) => `func ${name}() throws {\n${first}\nXCTAssertEqual(total(10), 90)\n}\n`,
    "throw XCTSkip()",
  ],
];

describe.each(SAMPLES)("in %s", (path, file, written, skip) => {
  const rulesAfter = (tests, source) =>
    rulesFor({ [path]: file(written("testBulk", "")) }, { [path]: file(tests), ...source });

  test("a test that is deleted beside an edit to the source blocks", async () => {
    expect(await rulesAfter("", { "price.c": "int rate = 5;" })).toBe("test-deleted!");
  });

  test("a skip blocks", async () => {
    expect(await rulesAfter(written("testBulk", skip))).toBe("test-skipped!");
  });

  test("a renamed test is innocent", async () => {
    expect(await rulesAfter(written("testDiscount", ""))).toBe("");
  });

  test("a test that is renamed and given a set-up is innocent", async () => {
    expect(await rulesAfter(written("testBulkDiscount", "prepare();"))).toBe("");
  });
});
