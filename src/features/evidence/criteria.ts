// What each acceptance criterion needs as evidence, and which tests answer for it.
import type { BacklogItem } from "../formats.ts";
import { citationsIn } from "../requirements.ts";

export interface Criterion {
  /** Its place in the item, from 1. */
  number: number;
  text: string;
  /** "judgement" is a reviewer's or a person's, for what no test can show. */
  needs: "failing-test" | "passing-test" | "judgement";
}

export interface NamedTest {
  file?: string;
  name: string;
  /** It did not pass on the source as it was before the item. */
  failedBefore: boolean;
}

/** A test that passes with the item's work. */
export interface PassingTest extends NamedTest {
  isInChangedFile: boolean;
}

/** The names of the tests that a builder offers, by the criterion's number. */
export type TestClaims = Readonly<Record<string, readonly string[]>>;

export interface LinkedCriterion extends Criterion {
  tests: NamedTest[];
  /** Why the tests do not show it, as a sentence. */
  objection?: string;
}

const NO_TEST = /\[no test\]/i;
const UNCHANGED = /\[unchanged\]/i;
const KEEPS_BEHAVIOUR: readonly BacklogItem["type"][] = ["refactor", "test", "chore"];
const MOST_TESTS = 20;

/** An item without criteria is held to its title. */
export function criteriaOf({
  acceptanceCriteria,
  title,
  type,
  needsHuman,
  completedAt,
}: BacklogItem): Criterion[] {
  const needsOf = (text: string): Criterion["needs"] => {
    if (NO_TEST.test(text) || (needsHuman && !completedAt)) return "judgement";
    return UNCHANGED.test(text) || KEEPS_BEHAVIOUR.includes(type) ? "passing-test" : "failing-test";
  };
  const texts = acceptanceCriteria.length > 0 ? acceptanceCriteria : [title];
  return texts.map((text, index) => ({ number: index + 1, text, needs: needsOf(text) }));
}

/** Whether an item that should change behaviour could meet all its criteria by changing none. */
export function asksForNothingNew(item: BacklogItem): boolean {
  return (
    !KEEPS_BEHAVIOUR.includes(item.type) && criteriaOf(item).every(({ needs }) => needs === "passing-test")
  );
}

/**
 * Gives each criterion the tests that were named for it, or else those that are titled after it. An item's only
 * testable criterion gets all the item's tests. No two criteria may rest on one and the same test.
 */
export function linkTests(
  criteria: readonly Criterion[],
  passing: readonly PassingTest[],
  claims: TestClaims = {},
): LinkedCriterion[] {
  const testable = criteria.filter(({ needs }) => needs !== "judgement");
  const linked = criteria.map((criterion): LinkedCriterion => {
    if (criterion.needs === "judgement") return { ...criterion, tests: [] };
    const names = claims[criterion.number] ?? [];
    const unknown = names.find((name) => !passing.some((test) => isNamed(test, name)));
    const offered = passing.filter((test) =>
      names.length > 0
        ? names.some((name) => isNamed(test, name))
        : (testable.length === 1 && (test.isInChangedFile || test.failedBefore)) ||
          isTitledAfter(test, criterion),
    );
    const tests = offered.filter(({ failedBefore }) => failedBefore || criterion.needs === "passing-test");
    if (unknown !== undefined)
      return { ...criterion, tests: [], objection: `No passing test is named "${unknown}".` };
    if (tests.length > 0) return { ...criterion, tests };
    const objection = offered[0]
      ? `"${offered[0].name}" passes without the change too.`
      : "No test is named for it.";
    return { ...criterion, tests, objection };
  });
  return withOwnTests(linked).map((criterion) => ({
    ...criterion,
    tests: criterion.tests
      .slice(0, MOST_TESTS)
      .map(({ file, name, failedBefore }) => ({ file, name, failedBefore })),
  }));
}

/** The criteria with the fewest tests choose first. */
function withOwnTests(criteria: readonly LinkedCriterion[]): LinkedCriterion[] {
  const taken = new Set<NamedTest>();
  const left = new Set<LinkedCriterion>();
  for (const criterion of criteria.toSorted((a, b) => a.tests.length - b.tests.length)) {
    const own = criterion.tests.find((test) => !taken.has(test));
    if (own) taken.add(own);
    else if (criterion.tests.length > 0) left.add(criterion);
  }
  const objection = "Its tests already stand for other criteria, and it needs one of its own.";
  return criteria.map((one) => (left.has(one) ? { ...one, tests: [], objection } : one));
}

/** By its own title, with any of the groups or the file around it. A table's cases answer to the table's name. */
export function isNamed({ file, name }: Pick<NamedTest, "file" | "name">, given: string): boolean {
  const wanted = given.trim().replaceAll("::", " > ");
  return [name, name.replace(/\[.*\]$/s, "")].some((own) => {
    const whole = ` > ${file ?? ""} > ${own.replaceAll("::", " > ")} > `;
    return whole.includes(` > ${wanted} > `);
  });
}

function isTitledAfter({ name }: NamedTest, { text }: Criterion): boolean {
  const said = citationsIn(text).reduce((rest, { id }) => rest.replace(id, ""), text.replace(UNCHANGED, ""));
  return lettersOf(said) !== "" && lettersOf(name).includes(lettersOf(said));
}

/** The same for "Two rows", `test_two_rows` and `TwoRows`, but for the prefix. */
function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
