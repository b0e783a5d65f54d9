// Rust decides which tests exist as it compiles, so the text of a change tells whether it can have lost one.
import { posix as path } from "node:path";
import type { Change, ChangedFile } from "../../core/change.ts";
import { subtract } from "../../core/lists.ts";
import { linesOf } from "../../core/text.ts";
import { effectsOf } from "../../languages/effects.ts";
import { attributesOf, contentOf } from "../../languages/rust/assertions.ts";
import type { ParsedTest } from "../../languages/tests/dialect.ts";
import { ownNameOf, testsDeclaredIn } from "../../testing/declarations.ts";
import { DOC_TEST, hasRun, type TestResult } from "../../testing/runners/runner.ts";

type Accounts = [declared: ParsedTest[], results: TestResult[]];

/** A macro's text, up to the first line that closes a bracket at its own depth. */
const MACRO_DEFINITION = /^([ \t]*)\S*macro_rules![\s\S]*?(^\1[})]|$(?![\s\S]))/gm;
const WRITES_TESTS = /macro_rules![\s\S]*#\[test\]/;

/**
 * A file's tests and their results, without those that need no counting: doctests that the change cannot have lost,
 * tests that are compiled, or not, just as on the base, and those that unchanged macros write. The change must leave the choice of files alone.
 */
export function withoutSettledRustTests(
  { file, text }: { file: string; text: string },
  [declared, results]: Accounts,
  { files }: Change,
): Accounts {
  if (!file.endsWith(".rs") && !results.some(({ name }) => name.endsWith(DOC_TEST)))
    return [declared, results];
  const keepsModules = files.every(keepsDoctestsAndModules);
  const changed = files.find(({ path }) => path === file);
  const isComparable = keepsModules && files.every(keepsBuild);
  const former = isComparable && changed ? testsDeclaredIn(file, changed.before?.text) : declared;
  const isSettled = (name: string): boolean =>
    isComparable &&
    conditionsOf(name, declared) !== "" &&
    conditionsOf(name, declared) === conditionsOf(name, former);
  const keepsMacros = isComparable && !changed && WRITES_TESTS.test(text) && files.every(keepsOwnMacros);
  const isOfMacro = (result: TestResult): boolean =>
    keepsMacros && hasRun(result) && !declared.some(({ name }) => name === ownNameOf(result));
  return [
    declared.filter(({ name }) => !isSettled(name)).map(withoutAwaitedPanic),
    results.filter(
      (result) =>
        !(keepsModules && result.name.endsWith(DOC_TEST)) &&
        !isSettled(ownNameOf(result)) &&
        !isOfMacro(result),
    ),
  ];
}

/** A doctest is lost only with its fence or its module, or to a condition or a comment around it. */
function keepsDoctestsAndModules({ before, after }: ChangedFile): boolean {
  const [old = [], now = []] = [before, after].map((version) => linesOf(version?.text ?? ""));
  return (
    !subtract(old, now, String).some((line) => /```|~~~|\b(mod|doc|cfg)\b/.test(line)) &&
    !subtract(now, old, String).some((line) => /\bcfg(?!\(test\))|\/\*/.test(line))
  );
}

/** Whether the edit of a file can change no macro that another file could call. */
function keepsOwnMacros({ before, after }: ChangedFile): boolean {
  const [old, now] = [before, after].map((version) => version?.text?.match(MACRO_DEFINITION)?.join("\n"));
  return old === now && !before?.text?.includes("proc_macro");
}

/** A manifest or a build script may change what a condition comes to. */
function keepsBuild(file: ChangedFile): boolean {
  const isPlainCode = file.path.endsWith(".rs") && path.basename(file.path) !== "build.rs";
  return isPlainCode || !effectsOf(file).includes("code");
}

/** Empty unless every test of this name is compiled only under some condition. */
function conditionsOf(name: string, tests: readonly ParsedTest[]): string {
  const conditions = tests
    .filter((test) => test.name === name)
    .map(({ node, marks }) =>
      // A condition that usually holds leaves no mark.
      [...[node, ...node.ancestors()].flatMap(attributesOf), ...marks.map((mark) => mark.node)]
        .map(contentOf)
        .filter((content) => /^cfg\((?!test\))/.test(content)),
    );
  return conditions.every(({ length }) => length > 0) ? conditions.join("\n") : "";
}

/** `#[should_panic]` counts among a test's tables, since it is part of what the test expects, but it adds no case. */
function withoutAwaitedPanic(test: ParsedTest): ParsedTest {
  return { ...test, tables: test.tables?.filter((table) => !table.text().startsWith("#[should_panic")) };
}
