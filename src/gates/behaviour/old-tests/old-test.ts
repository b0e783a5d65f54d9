// Finds the code behind a runner's result, and what the change did to it.
import { type ChangedFile, headLineOf } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { doctestsIn } from "../../../languages/doctests.ts";
import { parseText } from "../../../languages/parse.ts";
import { testCodeOf } from "../../../languages/tests/index.ts";
import { NAME_SEPARATOR } from "../../../projects/shell-words.ts";
import { declarationOf, testsDeclaredIn } from "../../../testing/declarations.ts";
import type { TestResult } from "../../../testing/runners/runner.ts";
import type { GateInput } from "../../gate.ts";
import type { Diff, TestEdit } from "./edits.ts";

export interface OldTest {
  /** How it fared on the new source. */
  result: TestResult;
  /** Its file and line at head, as near as can be told. */
  file: string;
  line: number;
  /** Its code on the base or, if that cannot be told, the lines that the edit took away. */
  code: string;
  /** All of its file, before and after the change. */
  texts: { before: string; after: string };
  /** The edit to the test itself or, if it has none, to what it may rely on. */
  edit: Diff;
  isDeleted: boolean;
}

interface Declaration {
  name: string;
  line: number;
  code: string;
}

export async function describeOldTest(
  result: TestResult,
  edits: readonly TestEdit[],
  { change, context }: GateInput,
): Promise<OldTest> {
  const path = result.file ?? guessFileOf(result, edits);
  const changed = change.files.find(({ before }) => before?.path === path);
  const before = (await context.base.read(path)) ?? "";
  const after = changed ? (changed.after?.text ?? "") : before;
  // Tests are put into a source file on other lines than they had.
  const isInline = edits.some(({ file, kind }) => file === changed && kind === "inline");
  const old = findDeclaration(isInline ? { ...result, line: undefined } : result, path, before);
  const now = old && findDeclaration({ ...result, name: old.name, line: undefined }, path, after);
  const edit =
    old && old.code !== now?.code ? diffBetween(old.code, now?.code ?? "") : sharedEdit(changed, edits);
  return {
    result,
    file: changed?.path ?? path,
    line: now?.line ?? (old && changed?.after ? headLineOf(changed, old.line) : 0),
    code: old?.code ?? edit.removed.join("\n"),
    texts: { before, after },
    edit,
    isDeleted: old ? !now : changed !== undefined && !changed.after,
  };
}

/** Some runners name no file. */
function guessFileOf({ name }: TestResult, edits: readonly TestEdit[]): string {
  const [title = ""] = name.split(NAME_SEPARATOR);
  const { file } = edits.find((edit) => edit.file.before?.text.includes(title)) ?? edits[0] ?? {};
  return file?.before?.path ?? file?.path ?? "";
}

function findDeclaration(result: TestResult, path: string, text: string): Declaration | undefined {
  const test = declarationOf(result, testsDeclaredIn(path, text));
  if (test) return { name: test.fullName, line: test.line, code: testCodeOf(test) };
  const parsed = parseText(path, text);
  const item = result.name.replace(/ \(.*/, "").replaceAll("::", ".");
  const doctest = parsed && doctestsIn(parsed).find((comment) => `.${item}`.endsWith(`.${comment.item}`));
  return doctest && { name: result.name, line: doctest.start, code: doctest.text };
}

function diffBetween(before: string, after: string): Diff {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const trim = (line: string): string => line.trim();
  return { removed: subtract(old, now, trim), added: subtract(now, old, trim) };
}

/** The edits to a test's own file, and to the files that hold no tests. */
function sharedEdit(own: ChangedFile | undefined, edits: readonly TestEdit[]): Diff {
  const shared = edits.filter(
    ({ file }) => file === own || testsDeclaredIn(file.path, file.before?.text).length === 0,
  );
  return { removed: shared.flatMap(({ removed }) => removed), added: shared.flatMap(({ added }) => added) };
}
