import type { Change, ChangedFile, FileVersion } from "../../../core/change.ts";
import { functionsOf } from "../../../languages/functions.ts";
import { languageOf } from "../../../languages/index.ts";
import { MAX_PARSED_LENGTH, type ParsedFile, parse } from "../../../languages/parse.ts";
import { roleOf, THIRD_PARTY_ROLES } from "../../../languages/roles.ts";
import { assertionsOf, type FindHelper, type TestAssertion } from "../../../languages/tests/assertions.ts";
import { type CaseTable, tablesOf } from "../../../languages/tests/case-tables.ts";
import type { ParsedTest } from "../../../languages/tests/dialect.ts";
import { testsIn } from "../../../languages/tests/index.ts";
import { type ActiveMarker, activeMarkersOf } from "../../../languages/tests/markers.ts";
import { type Tokens, tokensOf } from "../../../languages/tests/tokens.ts";
import { isSource, roleOfChanged, tooLongToParse } from "../../scan.ts";

interface TestBehaviour {
  assertions: TestAssertion[];
  /** The assertions that can fail. */
  live: TestAssertion[];
  tables: CaseTable[];
  rows: Tokens[];
  /** Of the body, its helpers and its rows. */
  tokens: Tokens;
}

/** A test on one side of the change. */
export interface TestVersion {
  file: ChangedFile;
  parsed: ParsedFile;
  test: ParsedTest;
  markers: ActiveMarker[];
  /** Worked out on first use: most tests of a changed file are untouched. */
  behaviour(): TestBehaviour;
}

export interface TestInventory {
  before: TestVersion[];
  after: TestVersion[];
  gaps: string[];
}

/** The tests in the files that the change touches. */
export function inventoryOf(change: Pick<Change, "files">): TestInventory {
  const candidates = change.files.filter(
    (file) =>
      !THIRD_PARTY_ROLES.includes(roleOfChanged(file)) && (holdsTests(file.before) || holdsTests(file.after)),
  );
  const tooLong = candidates.filter(({ before, after }) =>
    [before, after].some((side) => (side?.text.length ?? 0) > MAX_PARSED_LENGTH),
  );
  const files = candidates.filter((file) => !tooLong.includes(file));
  return {
    before: testsOn(files, "before"),
    after: testsOn(files, "after"),
    gaps: tooLong.map(({ path }) => tooLongToParse(path)),
  };
}

/** The examples in the comments of changed files, where a test runner runs those. */
export function inventoryOfExamples({ files }: Change): TestInventory {
  const examplesIn = (version: FileVersion | undefined): FileVersion | undefined => {
    const text = version && languageOf(version.path)?.testDialect?.examplesAsTests?.(version.text);
    return version && text ? { ...version, text, blob: `${version.blob} examples` } : undefined;
  };
  const rewritten = files
    .filter(isSource)
    .map((file) => ({ ...file, before: examplesIn(file.before), after: examplesIn(file.after) }));
  return inventoryOf({ files: rewritten.filter(({ before, after }) => before && after) });
}

/** Whether a test runs, at least somewhere, and its failure counts. */
export function isEnforced({ markers }: TestVersion): boolean {
  return markers.every(
    ({ kind, condition, subtest }) => kind === "focus" || condition !== undefined || subtest,
  );
}

const MAY_ASSERT =
  /^(done|reject|ok|\w*(assert|expect|verify|check|should|equal|waitFor|[gG]etBy|findBy)\w*)$/i;

/** Whether a test has no assertion, nor any name that may be one of a library that is not known. */
export function assertsNothing({ parsed, behaviour }: TestVersion): boolean {
  const { live, tokens } = behaviour();
  const isRead = parsed.language.testDialect?.assertionsIn !== undefined;
  return isRead && live.length === 0 && !tokens.some((token) => MAY_ASSERT.test(token));
}

function holdsTests(version: FileVersion | undefined): boolean {
  const language = version && languageOf(version.path, version.text);
  const dialect = language?.testDialect;
  if (!version || !dialect) return false;
  const role = roleOf(version.path);
  return role === "test" || (role === "source" && (dialect.inSource?.test(version.text) ?? false));
}

function isCollected(version: FileVersion, { language }: ParsedFile): boolean {
  return language.testDialect?.collects?.(version.path) ?? holdsTests(version);
}

function testsOn(files: readonly ChangedFile[], side: "before" | "after"): TestVersion[] {
  const versions = files.flatMap((file) => {
    const version = file[side];
    const parsed = version && parse(version);
    return version && parsed ? [{ file, version, parsed }] : [];
  });
  const findHelper = helpersIn(versions.map(({ parsed }) => parsed));
  return versions.flatMap(({ file, version, parsed }) =>
    testsIn(parsed).map((test): TestVersion => {
      const markers = activeMarkersOf(test, parsed);
      if (!isCollected(version, parsed)) markers.push({ kind: "undiscovered", line: 0 });
      let behaviour: TestBehaviour | undefined;
      return {
        file,
        parsed,
        test,
        markers,
        behaviour: () => (behaviour ??= behaviourOf(test, parsed, findHelper)),
      };
    }),
  );
}

function helpersIn(files: readonly ParsedFile[]): FindHelper {
  let helpers: Map<string, ReturnType<FindHelper>> | undefined;
  return (name) => {
    helpers ??= new Map(
      files.flatMap((parsed) =>
        functionsOf(parsed)
          .filter((definition) => /assert|expect|\bt\./.test(definition.node.text()))
          // What a test defines for itself is no helper of any other.
          .filter(
            ({ line, endLine }) =>
              !testsIn(parsed).some((test) => test.line < line && endLine <= test.endLine),
          )
          .map((definition) => [definition.name, { definition, parsed }] as const),
      ),
    );
    return helpers.get(name);
  };
}

function behaviourOf(test: ParsedTest, parsed: ParsedFile, findHelper: FindHelper): TestBehaviour {
  const { assertions, tokens } = assertionsOf(test, parsed, findHelper);
  const tables = tablesOf(test, parsed);
  const rows = tables.flatMap((table) => table.rows);
  const supplied = (test.tables ?? []).flatMap((table) =>
    tokensOf(table.text(), parsed.language.commentSyntax),
  );
  return {
    assertions,
    live: assertions.filter(({ flaw }) => !flaw),
    tables,
    rows,
    tokens: [...tokens, ...supplied, ...rows.flat()],
  };
}
