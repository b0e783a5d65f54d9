import { groupBy } from "../../core/lists.ts";
import { isCommentLine } from "../../languages/blocks.ts";
import { kindOf, lineOf, startOf } from "../../languages/nodes.ts";
import { roleOf } from "../../languages/roles.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { testsDeclaredIn } from "../../testing/declarations.ts";
import type { Suite } from "../../testing/suites/suite.ts";

const WORDS =
  "skip skipif skipIf runIf skipUnless skipTest SkipTest Skip Skipf SkipNow assumeTrue markTestSkipped".split(
    " ",
  );
const ANY_WORD = new RegExp(`\\b(${WORDS.join("|")})\\b`);
/** A test's title, as in `it("should skip blanks"`. */
const TITLE = /^\s*(it|test|describe|context|suite)\((["'])(\\.|(?!\2)[^\\])*\2/;
const DECLARES_SKIPPED = /^\s*(@|(it|test|describe|suite)\.skip\b)/;
const BRANCH = /^(if|try|switch|match|ternary|binary)_/;

/** Whether some test of the suite may decide, as it runs, to skip itself. */
export async function maySkipItself(suite: Suite, tree: Tree): Promise<boolean> {
  const mentions = (await tree.grep(WORDS)).filter(
    ({ file, text }) =>
      suite.tests(file) &&
      roleOf(file) === "test" &&
      !isCommentLine(text) &&
      ANY_WORD.test(text.replace(TITLE, "")),
  );
  for (const [file, own] of groupBy(mentions, ({ file }) => file)) {
    const always = testsDeclaredIn(file, await tree.read(file))
      // A call within the test's body may be reached only some of the time.
      .flatMap(({ marks, body }) => marks.filter(({ node }) => body && startOf(node) < startOf(body)))
      .filter(({ kind, condition }) => kind === "skip" && condition === undefined)
      .filter(({ node }) => !node.ancestors().some((outer) => BRANCH.test(kindOf(outer))))
      .map(({ node }) => lineOf(node));
    if (own.some(({ line, text }) => !always.includes(line) || !DECLARES_SKIPPED.test(text))) return true;
  }
  return false;
}
