import { groupBy } from "../../core/lists.ts";
import { languageOf } from "../../languages/index.ts";
import type { ParsedTest } from "../../languages/tests/dialect.ts";
import { NAME_SEPARATOR } from "../../projects/shell-words.ts";
import { hasRun, type TestResult } from "../../testing/runners/runner.ts";

/** A file's tests and results, in which a test that ran just the subtests that it spells out is one plain test. */
export function foldSubtests(
  file: string,
  declared: ParsedTest[],
  results: TestResult[],
): [declared: ParsedTest[], results: TestResult[]] {
  const countSubtests = languageOf(file)?.testDialect?.countSubtests;
  if (!countSubtests) return [declared, results];
  const names = new Set(declared.map(({ name }) => name));
  const byParent = groupBy(results, ({ name }) => {
    const parts = name.split(NAME_SEPARATOR);
    return names.has(parts.at(-1) ?? "") ? undefined : parts.findLast((part) => names.has(part));
  });
  const whole = declared.filter((test) => {
    const subtests = byParent.get(test.name) ?? [];
    return subtests.every(hasRun) && subtests.length === countSubtests(test);
  });
  for (const { name } of whole) byParent.delete(name);
  return [
    declared.map((test) => (whole.includes(test) ? { ...test, tables: [] } : test)),
    [...byParent.values()].flat(),
  ];
}
