import { expect, test } from "vitest";
import { claimOf } from "../../src/core/behaviour/claim.ts";

test.each([
  "refactor: simplify shipping",
  "perf(parser): add a fast path for short input (#12)",
  "style: format with prettier",
  "Tidy up. No behaviour change.",
  "cart: simplify the totals",
  "[cart] Speed up the totals",
  "Can you refactor the cart module?",
  "Use a Map in the cart\n\nNo functional change intended",
  "refactor: split the cart\n\nThe file had grown long.\n\nSigned-off-by: A <a@example.com>",
  "refactor: split the cart\n\ntest: cover the totals\n\nFix lint\n\nfix: typo",
  "Refactor the cart\n\n## Kind\n\n- [ ] Bug fix\n- [ ] Breaking change\n<!-- Fixes #1 -->",
])("%j claims to keep behaviour", (intent) => expect(claimOf(intent)).toBe("keeps"));

test.each([
  "fix: round half up",
  "Fix comments in strings",
  "Fix rounding and tests",
  "feat(cart): refactor the totals",
  "refactor!: take an object",
  "refactor: take an object\n\nBREAKING CHANGE: callers must adapt.",
  "Refactor the splitter (fixes #8)",
  "Refactor the parser so that it returns null on bad input",
  "cleanup: remove deprecated aliases",
  "refactor: split the cart\n\nAllow empty carts",
  "Add a rounding option. There is no behaviour change by default.",
  "cart: don't charge for empty boxes",
  'Revert "perf: cache totals"',
])("%j announces a change", (intent) => expect(claimOf(intent)).toBe("changes"));

test.each([
  "",
  "Ship free only above 50",
  "Fix the failing tests",
  "Make the tests pass",
  "Fix the failing cart test",
  "docs: add an example",
  "Simplify the error messages",
  "style: a darker colour for links",
  "refactor: split the cart\n\nRound to whole cents",
  "Round to cents\n\nOtherwise the behaviour is unchanged.",
  "Stylesheet for print",
])("%j says neither", (intent) => expect(claimOf(intent)).toBe("none"));

test("a subject may name the version that it is about", () => {
  expect(claimOf("TOML 1.1: Allow a trailing comma")).toBe("changes");
});
