import type { ChangedFile } from "../../core/change.ts";
import { codeLinesOf, rewrittenLines } from "../../languages/code-lines.ts";
import { endLineOf, findKinds, lineOf } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";
import { keepsBehaviour } from "../../languages/refactoring.ts";
import { roleOf } from "../../languages/roles.ts";
import { testsIn } from "../../languages/tests/index.ts";

const CHECK_OR_LITERAL = /assert|expect|["'`]|\b(\d|true|false|null|nil|none)/i;
const REQUIRES = /\brequire(_relative)?[ (]["']/;

/**
 * Whether a file in which no test is new may still give the old ones a new case: as a fixture, as a row of a table,
 * or as a check in a helper.
 */
export function mayAddCase(file: ChangedFile): boolean {
  const { path, after } = file;
  const parsed = after && roleOf(path) !== "fixture" && parse(after);
  if (!after || !parsed) return true;
  const imports = findKinds(parsed.root, parsed.language.kinds.imports).map((node) => ({
    line: lineOf(node),
    endLine: endLineOf(node),
  }));
  const known = [...imports, ...testsIn(parsed)];
  const code = codeLinesOf(after);
  const others = [...rewrittenLines(file)]
    .filter((number) => !known.some(({ line, endLine }) => line <= number && number <= endLine))
    .map((number) => code[number - 1] ?? "");
  return (
    others.some((text) => CHECK_OR_LITERAL.test(text) && !REQUIRES.test(text)) && !keepsBehaviour([file])
  );
}
