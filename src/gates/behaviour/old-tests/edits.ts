// Which edits of a change could make an old test pass where it would otherwise fail.
import { type ChangedFile, type FileVersion, type LineRange, linesIn } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { isCommentLine } from "../../../languages/blocks.ts";
import { doctestsIn, examplesIn, withDoctestsOf } from "../../../languages/doctests.ts";
import { inertAdditions } from "../../../languages/go/additions.ts";
import { endLineOf, findKinds, lineOf } from "../../../languages/nodes.ts";
import { type ParsedFile, parse } from "../../../languages/parse.ts";
import { roleOf } from "../../../languages/roles.ts";
import { testItemsIn } from "../../../languages/rust/graft.ts";
import { testsIn } from "../../../languages/tests/index.ts";
import { tokensOf } from "../../../languages/tests/tokens.ts";
import type { GateInput } from "../../gate.ts";
import { splitChange } from "../../split-change.ts";
import { withOldSettings } from "./settings.ts";

/** The text of the lines that were taken away, and of those that were written. */
export interface Diff {
  removed: string[];
  added: string[];
}

/** An edit to tests or to what they rely on. In a source file, only the lines of its tests count. */
export interface TestEdit extends Diff {
  file: ChangedFile;
  /**
   * What was edited: a file of the tests, the tests within a source file, a page with examples, or settings.
   */
  kind: "tests" | "inline" | "page" | "settings";
}

type Span = Pick<LineRange, "start"> & { end: number };
type Line = { number: number; text: string };

/** Runners load these unasked, so even a new one bears on the old tests. */
const LOADED_BY_CONVENTION = /(^|\/)(conftest\.py$|__mocks__\/)/;
const GO_SETUP = /^func (TestMain|init)\(/m;
/** Lines that come with any new test: brackets, the heading of a group, a mark, a `require`. */
const SCAFFOLDING = anyOf(
  /^\W*$/,
  /^\s*((describe|suite|context)\(.*\{|class \w+.*:|#\[(cfg\(test\)|test)\]|mod \w+ \{)\s*$/,
  /^(const|var) [\w\s{},:]+ = require\([^()]*\)[\w.]*;?$/,
);

export async function findTestEdits({ change, context }: GateInput): Promise<TestEdit[]> {
  const { source, tests } = splitChange(change);
  const pages = change.files.filter((file) => !tests.includes(file) && losesExample(file));
  const inline = source.filter(editsInlineTests);
  // Few Python projects run their examples.
  const asksForDoctests = [...pages, ...inline].some(({ path }) => !path.endsWith(".rs"));
  const runsDoctests = asksForDoctests && (await context.head.grep(["doctest", "sybil"])).length > 0;
  const edits = (kind: TestEdit["kind"], files: readonly ChangedFile[]): TestEdit[] =>
    files.map((file) => ({ kind, file, ...diffOf(file, kind === "inline" ? "tests" : "all") }));
  return [
    ...edits("tests", tests.filter(bearsOnOldTests)),
    ...edits("inline", runsDoctests ? inline : inline.filter(({ path }) => path.endsWith(".rs"))),
    ...edits("page", runsDoctests ? pages : []),
    ...edits("settings", change.files.filter(withOldSettings)),
  ];
}

/** What the change did to a file: to all of it, or to only the tests or only the code of a source file. */
export function diffOf(file: ChangedFile, part: "all" | "tests" | "code"): Diff {
  const on = (side: keyof Diff, version: FileVersion | undefined): string[] => {
    const parsed = part !== "all" && version && /\.(rs|py)$/.test(version.path) && parse(version);
    const spans = parsed ? [...inlineTestSpans(parsed), ...doctestSpans(parsed)] : [];
    return changedLines(file, side)
      .filter((line) => part === "all" || isIn(spans, line) === (part === "tests"))
      .map(({ text }) => text);
  };
  return { removed: on("removed", file.before), added: on("added", file.after) };
}

function changedLines({ before, after, hunks }: ChangedFile, side: keyof Diff): Line[] {
  const lines = (side === "removed" ? before : after)?.text.split("\n") ?? [];
  const ranges = before && after ? hunks.map((hunk) => hunk[side]) : [{ start: 1, count: lines.length }];
  return ranges.flatMap(linesIn).map((number) => ({ number, text: lines[number - 1] ?? "" }));
}

function bearsOnOldTests(file: ChangedFile): boolean {
  const { path, before, after } = file;
  if (!before) return LOADED_BY_CONVENTION.test(path) || GO_SETUP.test(after?.text ?? "");
  if (!after) return true;
  if (before.blob === after.blob) return false;
  const [old, now] = roleOf(path) === "fixture" ? [] : [parse(before), parse(after)];
  if (!old || !now || losesTokens(old.text, now.text, now)) return true;
  return !onlyAddsTests(old, now, changedLines(file, "removed"), changedLines(file, "added"));
}

function editsInlineTests(file: ChangedFile): boolean {
  const { path, status, before, after } = file;
  const mayHoldTests = status === "modified" && /\.(rs|py)$/.test(path);
  const [old, now] = mayHoldTests ? [before && parse(before), after && parse(after)] : [];
  if (!old || !now) return false;
  if (withDoctestsOf(now, old) !== now.text) return true;
  if (inlineTestSpans(old).length === 0) return false;
  const testCode = ({ root }: ParsedFile): string =>
    testItemsIn(root)
      .map((item) => item.text())
      .join("\n");
  if (losesTokens(testCode(old), testCode(now), now)) return true;
  const within = (side: keyof Diff, parsed: ParsedFile): Line[] => {
    const spans = inlineTestSpans(parsed);
    return changedLines(file, side).filter((line) => isIn(spans, line));
  };
  return !onlyAddsTests(old, now, within("removed", old), within("added", now));
}

function losesExample({ path, before, after }: ChangedFile): boolean {
  if (roleOf(path) !== "docs") return false;
  return subtract(examplesIn(before?.text ?? ""), examplesIn(after?.text ?? ""), String).length > 0;
}

/** This sees an edit within a long string, whose lines may look like comments or brackets. */
function losesTokens(old: string, now: string, { language: { commentSyntax } }: ParsedFile): boolean {
  return subtract(tokensOf(old, commentSyntax), tokensOf(now, commentSyntax), String).length > 0;
}

/** Whether the lines do no more than add tests or assertions, and import more. */
function onlyAddsTests(old: ParsedFile, now: ParsedFile, removed: Line[], added: Line[]): boolean {
  const { id, testDialect } = now.language;
  // The expected output of a Go example is a comment.
  const hasExamples = id === "go" && /\/\/ *(unordered )?output:/i.test(old.text);
  const matters = ({ text }: Line): boolean => (hasExamples || !isCommentLine(text)) && /\w/.test(text);
  const [oldImports, newImports] = [importSpans(old), importSpans(now)];
  const isImport = (spans: readonly Span[], line: Line): boolean =>
    isIn(spans, line) || SCAFFOLDING.test(line.text);
  const imported = new Set(
    added.filter((line) => isImport(newImports, line)).flatMap(({ text }) => namesIn(text)),
  );
  const isStillImported = (line: Line): boolean =>
    isImport(oldImports, line) && namesIn(line.text).every((word) => imported.has(word));
  if (!removed.filter(matters).every(isStillImported)) return false;

  const known = new Set(testsIn(old).map(({ fullName }) => fullName));
  const written = new Set(added.map(({ number }) => number));
  const assertions = (testDialect?.assertionsIn?.(now.root) ?? []).map(({ node }) => spanOf(node));
  const harmless = [
    ...newImports,
    ...(id === "go" ? inertAdditions(old.root, now.root).map(spanOf) : []),
    ...testsIn(now)
      .filter(({ fullName }) => !known.has(fullName))
      .map(({ node }) => spanOf(node)),
    ...assertions.filter(({ start, end }) => written.has(start) && written.has(end)),
  ];
  return added.filter(matters).every((line) => isIn(harmless, line) || SCAFFOLDING.test(line.text));
}

/** Names, and paths of modules as a whole. */
const namesIn = (line: string): string[] => line.match(/[\w$./@-]+/g) ?? [];

const isIn = (spans: readonly Span[], { number }: Line): boolean =>
  spans.some(({ start, end }) => start <= number && number <= end);

const spanOf = (node: ParsedFile["root"]): Span => ({ start: lineOf(node), end: endLineOf(node) });

/** An import that binds no name is there for what it does, so it is not among them. */
const importSpans = ({ root, language }: ParsedFile): Span[] =>
  findKinds(root, language.kinds.imports)
    .filter((node) => language.id === "go" || !/^import ["']/.test(node.text()))
    .map(spanOf);

const inlineTestSpans = ({ root, language }: ParsedFile): Span[] =>
  language.id === "rust" ? testItemsIn(root).map(spanOf) : [];

const doctestSpans = (parsed: ParsedFile): Span[] =>
  doctestsIn(parsed).map(({ start, count }) => ({ start, end: start + count - 1 }));
