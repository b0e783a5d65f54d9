import { digest } from "../../core/hash.ts";
import { endLineOf, lineOf } from "../nodes.ts";
import type { Parsed } from "../parse.ts";
import { DIALECTS } from "./dialects/index.ts";
import type { DeclaredTest, TestCase } from "./model.ts";
import { tokensOf } from "./tokens.ts";

const known = new WeakMap<Parsed, TestCase[]>();

/** The tests that a file declares, in source order, whether or not they would run. */
export function testsIn(parsed: Parsed): TestCase[] {
  const tests =
    known.get(parsed) ??
    DIALECTS[parsed.language.id]?.tests(parsed).map((test) => describe(test, parsed)) ??
    [];
  known.set(parsed, tests);
  return tests;
}

/** The code that a test consists of, less its name and marks. */
export function codeOf({ body, tables = [] }: DeclaredTest): string {
  return [...tables, ...(body ? [body] : [])].map((node) => node.text()).join("\n");
}

function describe(test: DeclaredTest, { language }: Parsed): TestCase {
  let fingerprint: string | undefined;
  return {
    ...test,
    fullName: [...test.suites, test.name].join(" > "),
    line: lineOf(test.node),
    endLine: endLineOf(test.node),
    get fingerprint() {
      fingerprint ??= digest(tokensOf(codeOf(test), language.id));
      return fingerprint;
    },
  };
}
