import { digest } from "../../core/hash.ts";
import { endLineOf, lineOf } from "../nodes.ts";
import type { ParsedFile } from "../parse.ts";
import type { DeclaredTest, ParsedTest } from "./dialect.ts";
import { tokensOf } from "./tokens.ts";

const known = new WeakMap<ParsedFile, ParsedTest[]>();

/** The tests that a file declares, in source order, whether or not they would run. */
export function testsIn(parsed: ParsedFile): ParsedTest[] {
  const tests =
    known.get(parsed) ??
    parsed.language.testDialect?.tests(parsed).map((test) => describe(test, parsed)) ??
    [];
  known.set(parsed, tests);
  return tests;
}

/** The code that a test consists of, less its name and marks. */
export function testCodeOf({ body, tables = [] }: DeclaredTest): string {
  return [...tables, ...(body ? [body] : [])].map((node) => node.text()).join("\n");
}

function describe(test: DeclaredTest, { language }: ParsedFile): ParsedTest {
  let fingerprint: string | undefined;
  return {
    ...test,
    fullName: [...test.suites, test.name].join(" > "),
    line: lineOf(test.node),
    endLine: endLineOf(test.node),
    get fingerprint() {
      fingerprint ??= digest(tokensOf(testCodeOf(test), language.commentSyntax));
      return fingerprint;
    },
  };
}
