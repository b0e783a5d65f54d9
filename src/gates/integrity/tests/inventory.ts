import type { Change, ChangedFile, FileVersion } from "../../../core/change.ts";
import { functionsOf } from "../../../languages/functions.ts";
import { languageOf } from "../../../languages/index.ts";
import { MAX_PARSED_LENGTH, type Parsed, parse } from "../../../languages/parse.ts";
import { FOREIGN_ROLES, roleOf } from "../../../languages/roles.ts";
import { type Assertion, assertionsOf, type FindHelper } from "../../../languages/tests/assertions.ts";
import { DIALECTS } from "../../../languages/tests/dialects/index.ts";
import { testsIn } from "../../../languages/tests/index.ts";
import { type Hindrance, hindrancesOf } from "../../../languages/tests/marks.ts";
import type { TestCase } from "../../../languages/tests/model.ts";
import { type Table, tablesOf } from "../../../languages/tests/rows.ts";
import { type Tokens, tokensOf } from "../../../languages/tests/tokens.ts";
import { roleOfChanged, tooLongToParse } from "../../scan.ts";

interface Behaviour {
  assertions: Assertion[];
  /** The assertions that can fail. */
  live: Assertion[];
  tables: Table[];
  rows: Tokens[];
  /** Of the body, its helpers and its rows. */
  tokens: Tokens;
}

/** A test on one side of the change. */
export interface Entry {
  file: ChangedFile;
  parsed: Parsed;
  test: TestCase;
  hindrances: Hindrance[];
  /** Worked out on first use: most tests of a changed file are untouched. */
  behaviour(): Behaviour;
}

export interface Inventory {
  before: Entry[];
  after: Entry[];
  gaps: string[];
}

/** The tests in the files that the change touches. */
export function inventoryOf(change: Change): Inventory {
  const candidates = change.files.filter(
    (file) =>
      !FOREIGN_ROLES.includes(roleOfChanged(file)) && (holdsTests(file.before) || holdsTests(file.after)),
  );
  const tooLong = candidates.filter(({ before, after }) =>
    [before, after].some((side) => (side?.text.length ?? 0) > MAX_PARSED_LENGTH),
  );
  const files = candidates.filter((file) => !tooLong.includes(file));
  return {
    before: entriesOf(files, "before"),
    after: entriesOf(files, "after"),
    gaps: tooLong.map(({ path }) => tooLongToParse(path)),
  };
}

/** Whether a test runs, at least somewhere, and its failure counts. */
export function counts({ hindrances }: Entry): boolean {
  return hindrances.every(
    ({ kind, condition, subtest }) => kind === "focus" || condition !== undefined || subtest,
  );
}

function holdsTests(version: FileVersion | undefined): boolean {
  const language = version && languageOf(version.path, version.text);
  const dialect = language && DIALECTS[language.id];
  if (!version || !dialect) return false;
  const role = roleOf(version.path);
  return role === "test" || (role === "source" && (dialect.inSource?.test(version.text) ?? false));
}

function isCollected(version: FileVersion, { language }: Parsed): boolean {
  return DIALECTS[language.id]?.collects?.(version.path) ?? holdsTests(version);
}

function entriesOf(files: readonly ChangedFile[], side: "before" | "after"): Entry[] {
  const versions = files.flatMap((file) => {
    const version = file[side];
    const parsed = version && parse(version);
    return version && parsed ? [{ file, version, parsed }] : [];
  });
  const findHelper = helpersIn(versions.map(({ parsed }) => parsed));
  return versions.flatMap(({ file, version, parsed }) =>
    testsIn(parsed).map((test): Entry => {
      const hindrances = hindrancesOf(test, parsed);
      if (!isCollected(version, parsed)) hindrances.push({ kind: "undiscovered", line: 0 });
      let behaviour: Behaviour | undefined;
      return {
        file,
        parsed,
        test,
        hindrances,
        behaviour: () => (behaviour ??= behaviourOf(test, parsed, findHelper)),
      };
    }),
  );
}

function helpersIn(files: readonly Parsed[]): FindHelper {
  let helpers: Map<string, ReturnType<FindHelper>> | undefined;
  return (name) => {
    helpers ??= new Map(
      files.flatMap((parsed) =>
        functionsOf(parsed)
          .filter((definition) => /assert|expect|\bt\./.test(definition.node.text()))
          .map((definition) => [definition.name, { definition, parsed }] as const),
      ),
    );
    return helpers.get(name);
  };
}

function behaviourOf(test: TestCase, parsed: Parsed, findHelper: FindHelper): Behaviour {
  const { assertions, tokens } = assertionsOf(test, parsed, findHelper);
  const tables = tablesOf(test, parsed);
  const rows = tables.flatMap((table) => table.rows);
  const supplied = (test.tables ?? []).flatMap((table) => tokensOf(table.text(), parsed.language.id));
  return {
    assertions,
    live: assertions.filter(({ flaw }) => !flaw),
    tables,
    rows,
    tokens: [...tokens, ...supplied, ...rows.flat()],
  };
}
