import type { ChangedFile, FileVersion, TreeId } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { clip } from "../../../core/text.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { ParsedTest } from "../../../languages/tests/dialect.ts";
import { revertIn } from "../../../platform/git/compose.ts";
import { declarationOf, testsDeclaredIn } from "../../../testing/declarations.ts";
import { hasFailed, withoutSteps } from "../../../testing/runners/runner.ts";
import { isComplete, type SuiteRun } from "../../../testing/suites/suite.ts";
import type { GateInput } from "../../gate.ts";
import { splitChange, withInlineTestsOf } from "../../split-change.ts";

/** The tests that one file has lost. */
export interface Deletion {
  file: ChangedFile;
  /** Where the file lies once they are restored. */
  path: string;
  /** All that the file declared. */
  declared: ParsedTest[];
  deleted: ParsedTest[];
  /** Some of its tests remain. */
  hasRemaining: boolean;
  /** The file also has new or edited tests. */
  hasGained: boolean;
}

export function deletionIn(file: ChangedFile): Deletion {
  const testsOf = (version?: FileVersion): ParsedTest[] =>
    testsDeclaredIn(version?.path ?? "", version?.text);
  const isEnforced = ({ marks }: ParsedTest): boolean =>
    marks.every(({ kind, condition }) => kind === "focus" || condition !== undefined);
  const declared = testsOf(file.before);
  const [before, after] = [declared.filter(isEnforced), testsOf(file.after).filter(isEnforced)];
  const codeOf = ({ fingerprint }: ParsedTest): string => fingerprint;
  const written = subtract(after, before, codeOf);
  return {
    file,
    path: file.before?.path ?? file.path,
    declared,
    deleted: subtract(subtract(before, after, codeOf), written, ({ fullName }) => fullName),
    hasRemaining: after.length > 0,
    hasGained: written.length > 0,
  };
}

/** Whether a test that a fast path places in `file` may be one of this file's. Rust's are placed in their crate's root. */
export function mayHold({ path }: Deletion, file: string | undefined): boolean {
  return file === undefined || file === path || (file.endsWith(".rs") && path.endsWith(".rs"));
}

/** The head, with the tests of these files as the base has them, and with any helper or fixture that was deleted. */
export function withTestsRestored(
  deletions: readonly Deletion[],
  { change, context }: GateInput,
): Promise<TreeId> {
  const { tests } = splitChange(change);
  const support = tests.filter(
    ({ path, before, after }) => !after && testsDeclaredIn(path, before?.text).length === 0,
  );
  const own = deletions.map(({ file: { path, before, after } }) => {
    const isInline = before && after && roleOf(path) === "source";
    return { path, text: isInline ? (withInlineTestsOf(after, before) ?? after.text) : undefined };
  });
  return revertIn(context.repository, change, [...own, ...support.map(({ path }) => ({ path }))]);
}

/** Why a run of the restored file does not show that each deleted test passes, if it does not. */
export function whyNotPassing({ path, declared, deleted }: Deletion, run: SuiteRun): string | undefined {
  if (deleted.length === 0) return "the deleted tests could not be told from those that remain";
  const results = withoutSteps(run).tests.filter(({ file = path }) => file === path);
  const failure = results.find(hasFailed);
  if (failure) return `"${clip(failure.name || path, 100)}" fails on the new source`;
  if (!isComplete(run) || run.missing || run.buildFailed) return "the deleted tests could not be run";
  if (run.byExitCode) return "the test command does not say which tests it runs";
  const passed = results
    .filter(({ status }) => status === "passed")
    .map((result) => declarationOf(result, declared));
  // A result with no declaration has a title that is made at run time, as a deleted test's may be.
  const mayHavePassed = ({ fullName, name }: ParsedTest): boolean =>
    passed.some((test) => (test ? test.fullName === fullName : /[%$#{+]/.test(name)));
  const missing = deleted.find((test) => !mayHavePassed(test));
  return missing && `"${clip(missing.fullName, 100)}" does not run here`;
}
