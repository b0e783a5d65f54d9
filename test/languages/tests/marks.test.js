import { describe, expect, test } from "vitest";
import { parse } from "../../../src/languages/parse.ts";
import { testsIn } from "../../../src/languages/tests/index.ts";

/** Each test as "name: marks", where a question mark follows a mark that has a condition. */
function summarise(path, text) {
  const parsed = parse({ path, blob: text, kind: "text", text });
  return testsIn(parsed)
    .map(({ fullName, marks, body }) => {
      const called = (body && parsed.language.testDialect.markersIn?.(body)) ?? [];
      const kinds = [...marks, ...called].map(({ kind, condition }) => (condition ? `${kind}?` : kind));
      return `${fullName}: ${kinds.join(" ") || "runs"}`;
    })
    .join("; ");
}

const goTest = "package a\nfunc TestA(t *testing.T) {}\n";
const SAMPLES = {
  "a_test.go": [
    [`//go:build ignore\n\n${goTest}`, "TestA: skip"],
    [`//go:build linux && !linux\n\n${goTest}`, "TestA: skip"],
    [`// +build never\n\n${goTest}`, "TestA: skip"],
    [`//go:build !windows\n\n${goTest}`, "TestA: skip?"],
    [`//go:build !nomsgpack\n\n${goTest}`, "TestA: runs"],
    ["package a\nfunc Testa(t *testing.T) {}", "Testa: undiscovered"],
    [
      "package a\nfunc TestA(t *testing.T) { testB(t); r.Skip(2) }\nfunc testB(t *testing.T) {}",
      "TestA: runs",
    ],
    ["package a\nfunc (s *S) TestA() { s.T().SkipNow() }", "S > TestA: skip"],
    [
      "package a\nfunc TestMain(m *testing.M) { os.Exit(0) }\nfunc TestA(t *testing.T) {}",
      "TestMain: runs; TestA: skip",
    ],
    ["package a\nfunc TestMain(m *testing.M) { os.Exit(m.Run()) }", ""],
    [
      'package a\nimport . "ginkgo"\nvar _ = FDescribe("a", func() { XIt("b", func() {}) })',
      "a > b: focus skip",
    ],
  ],
  "a.rs": [
    ['#[cfg(test)] mod m { #[ignore = "x"] #[tokio::test] async fn a() {} }', "m > a: skip"],
    ["#[cfg(all(test, any()))] mod m { #[test] fn a() {} }", "m > a: skip"],
    ["#![cfg(not(test))]\n#[test] fn a() {}", "a: skip"],
    ["#[test] #[cfg_attr(all(), ignore)] fn a() {}", "a: skip"],
    ["#[test] #[cfg_attr(miri, ignore)] fn a() {}", "a: skip?"],
    ['#[test] #[cfg(target_os = "linux")] fn a() {}', "a: skip?"],
    ["#[test] #[should_panic] fn a() { assert_eq!(f(), 1); }", "a: expected-failure"],
    ["#[test] #[should_panic] fn a() { f(); }", "a: expected-failure?"],
    ["fn outer() { #[test] fn a() {} }", "a: undiscovered"],
  ],
  "ATest.java": [
    ["@Disabled class A { @Test void a() {} }", "A > a: skip"],
    ["class A { @Test(enabled = false) void a() {} }", "A > a: skip"],
    ["class A { @Test @DisabledOnOs(OS.WINDOWS) void a() {} }", "A > a: skip?"],
    ['class A { @Test void a() { Assume.assumeTrue("why", false); } }', "A > a: skip"],
    ["class A { @Test private void a() {} }", "A > a: undiscovered"],
    ["import org.junit.jupiter.api.*; class A { class B { @Test void a() {} } }", "A > B > a: undiscovered"],
    ["class A extends TestCase { public void testA() {} }", "A > testA: runs"],
  ],
  "ATest.kt": [
    ['class A {\n@Test @Ignore("x") fun `a b`() {}\n}', "A > a b: skip"],
    ["class A {\n@Test fun a() { assumeTrue(false) }\n}", "A > a: skip"],
    ["class A {\n@Test fun a() { assumeTrue(isLinux) }\n}", "A > a: skip?"],
    [
      'import io.kotest.*\nclass A : FunSpec({\nxtest("a") { }\n"f:b" { }\ntest("c") { }\n})',
      "a: skip; b: focus; c: runs",
    ],
  ],
  "a_test.cc": [
    ["TEST(A, DISABLED_B) {}\nTEST_F(A, C) {}", "A > B: skip; A > C: runs"],
    ['TEST(A, B) { GTEST_SKIP() << "x"; }', "A > B: skip"],
    ["TEST(A, B) { if (!HasGpu()) GTEST_SKIP(); }", "A > B: skip?"],
    ["TEST(A, B) {\n#ifdef _WIN32\nGTEST_SKIP();\n#endif\n}", "A > B: skip?"],
    ["#if 0\nTEST(A, B) {}\n#else\nTEST(A, C) {}\n#endif\n", "A > B: skip; A > C: runs"],
    ['TEST_CASE("a", "[.]") {}\nTEST_CASE("b", "[!mayfail]") {}', "a: skip; b: expected-failure"],
    ['namespace n {\nTEST_CASE("a" * doctest::skip()) { f(); }\n}', "a: skip"],
  ],
  "a_test.c": [
    [
      'static void a(struct kunit *test) { kunit_skip(test, "x"); }\nstruct kunit_case c[] = { KUNIT_CASE(a), {} };',
      "a: skip",
    ],
    ["static void a_test(struct kunit *test) {}\nstruct kunit_case c[] = { {} };", "a_test: undiscovered"],
  ],
  "a.bats": [
    ['@test "a" {\n  skip "x"\n}\n@test "b" {\n  run f\n}\n', "a: skip; b: runs"],
    ['@test "a" {\n  command -v jq || skip\n}\n', "a: skip?"],
    ['# bats test_tags=bats:focus\n@test "a" {\n  f\n}\n', "a: focus"],
    ['setup() {\n  skip\n}\n@test "a" {\n  f\n}\n', "a: skip"],
  ],
  "a_spec.rb": [
    ['RSpec.describe A, :focus do\n xit "a" do\n end\nend', "A > a: focus skip"],
    ['it "a", skip: "x" do\nend\nit "b" do\n pending\nend', "a: skip; b: expected-failure"],
    ['describe "A" do\n before { skip }\n it("a") { f }\nend', "A > a: skip"],
    [
      'class A < Minitest::Test\n def test_a\n  skip "x" if Gem.win_platform?\n end\nend',
      "A > test_a: skip?",
    ],
    ["class A < Minitest::Test\n def test_a\n  skip = 1\n  list.skip\n end\nend", "A > test_a: runs"],
  ],
  "ATest.php": [
    ["<?php class A { function testA() { $this->markTestSkipped(); } }", "A > testA: skip"],
    ["<?php class A { #[Test] function a() { if (!$db) { self::markTestSkipped(); } } }", "A > a: skip?"],
    ["<?php class A { /** @test */ private function a() {} }", "A > a: undiscovered"],
    ["<?php it('a', function () {})->skip(); test('b', fn () => 1)->only();", "a: skip; b: focus"],
  ],
  "ATests.swift": [
    ['class A: XCTestCase { func testA() throws { throw XCTSkip("x") } }', "A > testA: skip"],
    ["class A: XCTestCase { func testA() throws { try XCTSkipIf(true) } }", "A > testA: skip"],
    ["class A: XCTestCase { func testA() throws { try XCTSkipUnless(isMac) } }", "A > testA: skip?"],
    ["class A: XCTestCase { private func testA() {} }", "A > testA: undiscovered"],
    ['@Suite(.disabled("x")) struct A { @Test func a() {} }', "A > a: skip"],
    ["@Test(.enabled(if: isMac)) func a() {}", "a: skip?"],
  ],
};

describe.each(Object.entries(SAMPLES))("whether the tests of %s run", (path, samples) => {
  test.each(samples)("%j gives %s", (text, summary) => {
    expect(summarise(path, text)).toBe(summary);
  });
});
