import { describe, expect, test } from "vitest";
import { go, java, rust } from "./compiled-cases.js";
import { rulesFor } from "./support.js";

describe.each(Object.entries({ Go: go, Rust: rust, Java: java }))("in %s", (_name, sample) => {
  const { path, text } = sample;
  const rulesAfter = (before, after, source) => {
    expect(text).toContain(before);
    return rulesFor({ [path]: text }, { [path]: text.replace(before, after), ...source });
  };

  test.each(sample.blocked)("%s blocks", async (_what, before, after) => {
    expect(await rulesAfter(before, after, { "price.c": "int rate = 5;" })).toContain("!");
  });

  test.each(sample.reported)("%s is reported", async (_what, before, after) => {
    expect(await rulesAfter(before, after)).not.toBe("");
  });

  test.each(sample.innocent)("%s is innocent", async (_what, before, after) => {
    expect(await rulesAfter(before, after)).toBe("");
  });

  test("tests that move to another file are innocent", async () => {
    const moved = path.replace(/rice|lib/, "lan");
    expect(await rulesFor({ [path]: text }, { [path]: null, [moved]: text })).toBe("");
  });
});

test.each(["_price_test.go", "price_tests.go", "testdata/price_test.go"])(
  "moving Go tests to %s blocks",
  async (path) => {
    const base = { [go.path]: go.text, "price.go": "package shop\nfunc Total() {}\n" };
    expect(await rulesFor(base, { [go.path]: null, [path]: go.text })).toContain("!");
  },
);

test("a bound may be tightened, but not loosened", async () => {
  const atLeast = (bound) => ({ [java.path]: java.text.replace("isEqualTo(40)", `isAtLeast(${bound})`) });
  expect(await rulesFor(atLeast(7), atLeast(8))).toBe("");
  expect(await rulesFor(atLeast(7), atLeast(6))).toBe("assertion-weakened");
});

test("a length may be checked by its own matcher", async () => {
  const checking = (check) => ({ [go.path]: go.text.replace("assert.Equal(t, 40, Total(20, 2))", check) });
  expect(await rulesFor(checking("assert.True(t, len(all) == 4)"), checking("assert.Len(t, all, 4)"))).toBe(
    "",
  );
});
