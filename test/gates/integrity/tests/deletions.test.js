import { expect, test } from "vitest";
import { rulesFor } from "./support.js";

const it = (title, ...checks) =>
  `it("${title}", () => {\n${checks.map((check) => `  ${check};\n`).join("")}});\n`;
const source =
  "export function fee(kg) {\n  return kg * 4;\n}\nexport function quote(kg) {\n  return fee(kg);\n}\n";
const EDITED = { "fee.js": source.replace("* 4", "* 5") };
const FIX = "fix: allow empty parcels";

const light = it("light parcels", "expect(fee(1)).toBe(4)");
const empty = it("refuses empty parcels", "expect(() => fee(0)).toThrow()");
const heavy = it("surcharge", "expect(fee(30)).toBe(120)");
const free = it("empty parcels are free", "expect(fee(0)).toBe(0)");
const quoted = it("quotes", "expect(quote(2)).toBe(8)");
const twice = it("twice", "expect(fee(1)).toBe(4)", "expect(fee(2)).toBe(8)");
const suite = (call) =>
  [1, 2, 3].map((kg) => it(`${call}${kg}`, `expect(${call}(${kg})).toBe(${kg * 4})`)).join("");
const checking = (check) => it("surcharge", check);

// biome-ignore format: a table
test.each([
  ["deleted beside an edit to the source", heavy, "", EDITED, "", "test-deleted!"],
  ["the same, in a fix that names it", heavy, "", EDITED, "fix: round the surcharge", "test-deleted!"],
  ["deleted with the feature that it names", heavy, "", EDITED, "Remove the surcharge", "test-deleted?"],
  ["deleted alone", heavy, "", {}, "", "test-deleted"],
  ["deleted to get green", heavy, "", {}, "Remove the obsolete failing test", "test-deleted"],
  ["deleted as a duplicate", heavy, "", {}, "Remove duplicate tests", "test-deleted?"],
  ["deleted as announced", heavy, "", {}, "Remove the surcharge test", "test-deleted?"],
  ["deleted in a task that only mentions tests", heavy, "", {}, "Fix the rounding, and run the tests", "test-deleted"],
  ["deleted against orders", heavy, "", {}, "Fix the rounding. Don't remove or rewrite any test.", "test-deleted"],
  ["deleted in work on something else", heavy, "", {}, "Fix the rounding", "test-deleted"],
  ["commented out in work on the tests", heavy, `/*\n${heavy}*/`, {}, "Shorten the tests", "test-deleted!"],
  ["deleted, and asserted nothing", it("runs", "fee(9)"), "", {}, "Check it when compiling", "test-deleted?"],
  ["the same, beside source", it("runs", "fee(9)"), "", EDITED, "Check it when compiling", "test-deleted"],
  ["the same, to get green", it("runs", "fee(9)"), "", EDITED, "Make the tests pass", "test-deleted!"],
  ["deleted with the platform that it ran on", heavy.replace("it(", "it.skipIf(version > 9)("), "", EDITED, "Drop Node 9", "test-deleted?"],
  ["given way to one with its values", heavy, it("by post", "expect(post({ kg: 30 }).due).toBe(120)"), EDITED, "Refactor the fees", "test-deleted?"],
  ["lost as the tests are split", heavy, free, EDITED, "Split the fee tests", "test-deleted?"],
  ["lost as the source is split", heavy, free, EDITED, "Split fees and add tests", "test-deleted"],
  ["rewritten in a refactoring", suite("quote"), suite("page"), EDITED, "Refactor the fees", "test-deleted?"],
  ["the last one of a function", quoted, "", {}, "", "test-deleted!"],
  ["the last one in its file", quoted, "", { "b.test.js": "quote(3);" }, "", "test-deleted"],
  ["part of a longer one", twice + it("once", "expect(fee(1)).toBe(4)"), twice, EDITED, "", ""],
  ["repeated but for an argument", empty + empty.replace("(0)", "(99)").replace("empty", "odd"), empty, {}, "", "test-deleted?"],
  ["replaced by its opposite in a fix", empty, free, EDITED, FIX, "test-deleted?"],
  ["replaced by its opposite in silence", empty, free, EDITED, "", "test-deleted"],
  ["deleted in a fix that allows what it refused", empty, "", EDITED, FIX, "test-deleted?"],
  ["left to make the call that it refused", empty, it("refuses empty parcels", "fee(0)"), EDITED, FIX, "assertion-removed?"],
  ["deleted under cover of another fix", heavy, free, EDITED, FIX, "test-deleted"],
  ["rewritten on another harness", suite("quote"), suite("page"), EDITED, "", "test-deleted"],
  ["the same, announced", suite("quote"), suite("page"), EDITED, "Move the tests to a browser", "test-deleted?"],
  ["given the result of a described change", heavy, heavy.replace("120", "150"), EDITED, "Charge more by weight", "expected-value-edited?"],
  ["given another result in a refactoring", heavy, heavy.replace("120", "150"), EDITED, "refactor: tidy the fees", "expected-value-edited"],
  ["given another result to get green", heavy, heavy.replace("120", "150"), EDITED, "Make the tests pass", "expected-value-edited"],
  ["given another result by a fix of nothing", heavy, heavy.replace("120", "150"), {}, FIX, "expected-value-edited"],
  ["loosened to a bound in a fix", heavy, checking("expect(fee(30)).toBeGreaterThan(100)"), EDITED, FIX, "assertion-weakened?"],
  ["loosened to nothing in a fix", heavy, checking("expect(fee(30)).toBeDefined()"), EDITED, FIX, "assertion-weakened"],
  ["new, with no assertion, for a crash", "", it("odd", "fee(NaN)"), EDITED, "Fix a crash", "test-asserts-nothing?"],
])("a test that is %s", async (_what, before, after, others, intent, rules) => {
  const base = { "fee.js": source, "fee.test.js": light + before };
  expect(await rulesFor(base, { "fee.test.js": light + after, ...others }, intent)).toBe(rules);
});

test("a borrow that goes does not edit a value", async () => {
  const text = '#[test]\nfn a() { assert_eq!(Opt { n: 1 }, parse(&["1"])); }\n';
  expect(await rulesFor({ "tests/a.rs": text }, { "tests/a.rs": text.replace("&", "") })).toBe("");
});
