// What an edit did to the table of cases that a test runs over.
import { subtract } from "../../../core/lists.ts";
import { count } from "../../../core/text.ts";
import { isEnvironmental } from "../../../languages/tests/conditions.ts";
import { isLiteral, isWord, type Tokens } from "../../../languages/tests/tokens.ts";
import type { EditedTest } from "./assertions.ts";
import { textOf } from "./moved-assertions.ts";
import { certain, contrast, quote, suspected, type TestProblem } from "./rules.ts";

export function rowProblems({ old, now, moved: heirs, reasons }: EditedTest): TestProblem[] {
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
    return [certain("test-skipped", `now excuses the case ${quote(excused.join(""))}`)];
  }
  const gains = (trait: "isEmpty" | "isCut"): boolean =>
    after.tables.filter((table) => table[trait]).length >
    before.tables.filter((table) => table[trait]).length;
  const missed = lost.filter(
    (row) => !heirs.hasRow(row, now) && !reasons.removesCodeOf(row) && !reasons.removesWordOf(row),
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
    return isUnrolled || isRegrouped ? [] : [suspected("cases-dropped", what)];
  }
  // By custom the expected value comes last.
  const inputs = (row: Tokens): string => textOf(values(row).slice(0, -1));
  const edited = gained.find(
    (row) =>
      inputs(row) !== "" && inputs(row) === inputs(first) && values(row).at(-1) !== values(first).at(-1),
  );
  if (!edited || reasons.explains(values(first).slice(-1), values(edited).slice(-1))) return [];
  const what = `expects something else, and the change does not say why: ${contrast(first.join(""), edited.join(""))}`;
  return [suspected("expected-value-edited", what)];
}
