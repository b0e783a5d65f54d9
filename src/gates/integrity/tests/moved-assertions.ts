// Where the checks that a test lost may have gone: into a new test, a table or a helper.
import { groupBy, subtract, sumOf } from "../../../core/lists.ts";
import type { TestAssertion } from "../../../languages/tests/assertions.ts";
import { calledIn, isLiteral, isName, type Tokens } from "../../../languages/tests/tokens.ts";
import { isEnforced, type TestVersion } from "./inventory.ts";
import type { TestPairing } from "./pairing.ts";

interface Destination {
  entry: TestVersion;
  gained: TestAssertion[];
  words: Set<string>;
  /** Whether it takes its values from a table or passes them to a helper, so that they stand outside its assertions. */
  isGeneral: boolean;
}

/** Fewer tests than this may go for the very reason that they fail. */
const SMALLEST_SUITE = 3;

export const keyOf = ({ key }: TestAssertion): string => key;
export const textOf = (tokens: Tokens): string => tokens.join(" ");

export class MovedAssertions {
  /** How many assertions the change writes that demand more than that a result exists. */
  readonly gainedCount: number;
  /** Whether many tests go, and about as much is checked by new ones. */
  readonly isSuiteRewritten: boolean;
  readonly #gained: Set<string>;
  readonly #byWord: Map<string, { word: string; destination: Destination }[]>;

  constructor({ pairs, added, gone }: TestPairing) {
    const changed = [
      ...added.map((now) => ({ now, old: undefined })),
      ...pairs.filter(({ isEdited }) => isEdited),
    ];
    const destinations = changed
      .filter(({ now }) => isEnforced(now))
      .flatMap(({ now, old }) => destinationOf(now, old) ?? []);
    const gained = destinations.flatMap((destination) => destination.gained);
    this.gainedCount = gained.filter(({ demand }) => demand !== "exists").length;
    const lost = gone.filter(isEnforced);
    this.isSuiteRewritten =
      Math.min(lost.length, added.length) >= SMALLEST_SUITE &&
      this.gainedCount * 2 >= sumOf(lost, (old) => old.behaviour().live.length);
    this.#gained = new Set(gained.map(keyOf));
    this.#byWord = groupBy(
      destinations.flatMap((destination) => [...destination.words].map((word) => ({ word, destination }))),
      ({ word }) => word,
    );
  }

  /** Whether some test makes this assertion now that did not before, in these words or with its values in a table. */
  has(assertion: TestAssertion): boolean {
    if (this.#gained.has(assertion.key)) return true;
    const tokens = [...assertion.actual, ...assertion.expected];
    const values = tokens.filter(isLiteral);
    return (
      values.length > 0 &&
      this.#holding([...values, ...calledIn(assertion.actual).slice(0, 1)]).some(({ isGeneral }) => isGeneral)
    );
  }

  /** Whether a test other than `owner` has all the values of this row. */
  hasRow(row: Tokens, owner: TestVersion): boolean {
    return this.#holding(row.filter(isLiteral)).some(({ entry }) => entry !== owner);
  }

  /** The tests with new assertions that use all of these words. */
  testsUsing(words: Tokens): TestVersion[] {
    return this.#holding(words).map(({ entry }) => entry);
  }

  /** The tests that use all of these words, and take their values from elsewhere. */
  parameterisedTestsUsing(words: Tokens): TestVersion[] {
    return this.#holding(words).flatMap(({ entry, isGeneral }) =>
      isGeneral || !entry.parsed.language.testDialect?.assertionsIn ? entry : [],
    );
  }

  #holding(words: Tokens): Destination[] {
    const [rarest = []] = words
      .map((word) => this.#byWord.get(word) ?? [])
      .sort((a, b) => a.length - b.length);
    return rarest
      .map(({ destination }) => destination)
      .filter((destination) => words.every((word) => destination.words.has(word)));
  }
}

function destinationOf(entry: TestVersion, old: TestVersion | undefined): Destination | undefined {
  const { assertions, live, rows, tokens } = entry.behaviour();
  const gained = subtract(live, old?.behaviour().live ?? [], keyOf);
  const gainsRows = subtract(rows, old?.behaviour().rows ?? [], textOf).length > 0;
  if (assertions.length > 0 && gained.length === 0 && !gainsRows) return undefined;
  const isOpen = ({ demand, expected }: TestAssertion): boolean =>
    demand === "other" ||
    (demand !== "exists" && demand !== "throws" && expected.length > 0 && !holdsValue(expected));
  return { entry, gained, words: new Set(tokens), isGeneral: gainsRows || gained.some(isOpen) };
}

/** The 1 of `row[1]` is no value. */
function holdsValue(tokens: Tokens): boolean {
  return tokens.some(
    (token, at) => isLiteral(token) && !(tokens[at - 1] === "[" && isName(tokens[at - 2] ?? "")),
  );
}
