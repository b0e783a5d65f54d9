// What an edit did to the table of cases that a test runs over.
import { subtract } from "../../../core/lists.ts";
import { count } from "../../../core/text.ts";
import { isEnvironmental } from "../../../languages/tests/conditions.ts";
import { isLiteral, isWord, splitOn, type Tokens } from "../../../languages/tests/tokens.ts";
import type { EditedTest } from "./assertions.ts";
import type { TestVersion } from "./inventory.ts";
import { textOf } from "./moved-assertions.ts";
import { certain, contrast, quote, suspected, type TestProblem, unlessExplained } from "./rules.ts";

export function rowProblems({ old, now, moved, reasons, stated }: EditedTest): TestProblem[] {
  const [before, after] = [old.behaviour(), now.behaviour()];
  const values = (row: Tokens): Tokens => row.filter(isLiteral);
  const gained = subtract(after.rows, before.rows, textOf);
  const lost = subtract(before.rows, after.rows, textOf);
  const excuses = (rows: Tokens[]): Tokens[] =>
    rows.filter((row) => /\b(skip|xfail)\b/.test(textOf(row.filter((token) => !isLiteral(token)))));
  const [excused] = excuses(gained);
  if (
    excused &&
    excuses(lost).length === 0 &&
    lost.some((row) => values(row).every((value) => excused.includes(value)))
  ) {
    if (isEnvironmental(excused.join(""))) return [];
    return [certain("test-skipped", `now skips the case ${quote(excused.join(""))}`)];
  }
  const gains = (trait: "isEmpty" | "isCut"): boolean =>
    after.tables.filter((table) => table[trait]).length >
    before.tables.filter((table) => table[trait]).length;
  const missed = lost.filter(
    (row) => !moved.hasRow(row, now) && !reasons.removesCodeOf(row) && !reasons.removesWordOf(row),
  );
  const [first] = missed;
  const isSameTables = before.rows.length > 0 && before.tables.length === after.tables.length;
  if (gains("isEmpty") && isSameTables && (first || lost.length === 0))
    return [certain("cases-dropped", "has no cases left to run")];
  if (gains("isCut") && isSameTables && gained.length === 0)
    return [suspected("cases-dropped", "now runs only some of its cases")];
  if (!first) return [];
  if (missed.length > gained.length) {
    const isUnrolled =
      after.rows.length === 0 &&
      missed.every((row) => values(row).every((value) => after.tokens.includes(value)));
    const isRegrouped = subtract(missed.flat().filter(isWord), gained.flat(), String).length === 0;
    const what = `lost ${count(missed.length - gained.length, "case")}, such as ${quote(first.join(""))}`;
    if (isUnrolled || isRegrouped) return [];
    return [
      unlessExplained(
        stated.explainsTrimOf(old, missed.length - gained.length),
        suspected("cases-dropped", what),
      ),
    ];
  }
  const was = partsOfRow(first);
  const edited = gained.find((row) => {
    const { inputs, results } = partsOfRow(row);
    return (
      inputs.length > 0 && textOf(inputs) === textOf(was.inputs) && textOf(results) !== textOf(was.results)
    );
  });
  if (!edited || reasons.explains(was.results, partsOfRow(edited).results, now)) return [];
  const what = `now expects another result: ${contrast(first.join(""), edited.join(""))}`;
  const isExplained = stated.isDescribed || editsOnlyInputs(first, edited, now);
  return [unlessExplained(isExplained, suspected("expected-value-edited", what))];
}

/** Whether the fields that differ have names, and the test uses them, but in none of its assertions. */
function editsOnlyInputs(was: Tokens, is: Tokens, { behaviour, test }: TestVersion): boolean {
  const asserted = behaviour().live.flatMap(({ actual, expected }) => [...actual, ...expected]);
  const isInput = ([name = "", sign]: Tokens): boolean =>
    sign === ":" &&
    !RESULT_FIELD.test(name) &&
    !asserted.includes(name) &&
    test.node.text().includes(`.${name}`);
  return asserted.length > 0 && subtract(fieldsOf(is), fieldsOf(was), textOf).every(isInput);
}

const fieldsOf = (row: Tokens): Tokens[] => splitOn(row.slice(row.indexOf("{") + 1, -1), [","]);

const RESULT_FIELD = /^"?(want|exp(ect|$|[A-Z_"])|out(put)?"?$|result)/;

/** The expected values of a row are those in fields that are named so, or else its last. */
function partsOfRow(row: Tokens): { inputs: Tokens; results: Tokens } {
  const fields = fieldsOf(row);
  const isResult = ([name = "", sign]: Tokens): boolean => sign === ":" && RESULT_FIELD.test(name);
  const literalsOf = (some: readonly Tokens[]): Tokens => some.flat().filter(isLiteral);
  if (fields.some(isResult)) {
    return {
      inputs: literalsOf(fields.filter((field) => !isResult(field))),
      results: literalsOf(fields.filter(isResult)),
    };
  }
  const values = row.filter(isLiteral);
  return { inputs: values.slice(0, -1), results: values.slice(-1) };
}
