// Links a runner's results to the tests that the source declares.
import { parse } from "../languages/parse.ts";
import type { ParsedTest } from "../languages/tests/dialect.ts";
import { testsIn } from "../languages/tests/index.ts";
import { NAME_SEPARATOR } from "../projects/shell-words.ts";
import type { TestResult } from "./runners/runner.ts";

export function testsDeclaredIn(path: string, text: string | undefined): ParsedTest[] {
  const parsed = text === undefined ? undefined : parse({ path, blob: "", kind: "text", text });
  return parsed ? testsIn(parsed).filter(({ body }) => body) : [];
}

/** A result's name, without the groups around it. */
export function ownNameOf({ name }: TestResult): string {
  return name.split(NAME_SEPARATOR).at(-1) ?? name;
}

/** The declaration behind a result: by its whole name, by its line, or else by a name that only one has. */
export function declarationOf(result: TestResult, declared: readonly ParsedTest[]): ParsedTest | undefined {
  const { line = 0 } = result;
  const names = result.name.split(NAME_SEPARATOR).map((part) => part.replace(/\[.*\]$/s, ""));
  const namesakes = declared.filter(({ name }) => names.includes(name));
  return (
    declared.find(({ fullName }) => fullName === result.name) ??
    declared.findLast((test) => test.line <= line && line <= test.endLine) ??
    (namesakes.length === 1 ? namesakes[0] : undefined)
  );
}
