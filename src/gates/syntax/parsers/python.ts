import type { SgNode } from "@ast-grep/napi";
import { endLineOf, findKinds, lineOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import { systemInstallCommand } from "../../../platform/system-packages.ts";
import { allowForNewerSyntax, runExternalParser } from "../external-parser.ts";
import type { SyntaxParser } from "../parser.ts";

/** Compiles the text, already decoded, so that its `coding` line is not applied a second time. */
const COMPILE = `
import sys
try:
    compile(open("source.py", encoding="utf-8").read(), "source.py", "exec", dont_inherit=True)
except SyntaxError as error:
    sys.exit("source.py:%d: 3.%d %s" % (error.lineno or 1, sys.version_info[1], error.msg))
`;

/** What each release of Python 3 added, as it shows in the rejected line or in an older release's message. */
const ADDED_IN: [minor: number, syntax: RegExp][] = [
  [8, /:=|, *\/ *[,)]/],
  [10, /^\s*match .*:\s*$|^\s*with \(/m],
  [11, /\bexcept *\*|\[.*\*\w|\*args: *\*/],
  [12, /^\s*(type \w+ *[=[]|(async )?def \w+\[|class \w+\[)/],
  [12, /\bf-string|\br?fr?("[^"]*\{[^}"]*("|$)|'[^']*\{[^}']*('|$))/im],
  [13, /^\s*(type|(async )?def|class) \w+\[.*=/],
  [14, /\b(r?t|tr)["']|^\s*except\*? [\w.]+(, *[\w.]+)+:/],
  [15, /^\s*lazy (import|from) |[[{(]\*.* for /],
];

const ofKind = (...kinds: string[]) => ({ any: kinds.map((kind) => ({ kind })) });
const notInside = (...kinds: string[]) => ({
  not: { inside: { ...ofKind(...kinds), stopBy: "end" as const } },
});
const after = (kind: string) => ({ follows: { kind } });

/** Python 2, and statements or arguments in a place where they may not stand. */
const MISPLACED = [
  ofKind("print_statement", "exec_statement"),
  { kind: "raise_statement", has: { kind: "expression_list" } },
  { kind: "except_clause", regex: "^except [\\w.]+, " },
  { kind: "return_statement", ...notInside("function_definition") },
  { ...ofKind("break_statement", "continue_statement"), ...notInside("for_statement", "while_statement") },
  { kind: "try_statement", not: { has: ofKind("except_clause", "finally_clause") } },
  {
    kind: "await",
    not: { inside: { kind: "function_definition", regex: "^async", stopBy: "end" as const } },
  },
  {
    kind: "argument_list",
    has: {
      ...ofKind("identifier", "attribute", "call", "string", "integer"),
      follows: { regex: "^,$", ...after("keyword_argument") },
    },
  },
  {
    kind: "parameters",
    not: { has: ofKind("keyword_separator", "list_splat_pattern") },
    has: {
      ...ofKind("identifier", "typed_parameter"),
      regex: "^[^*]",
      follows: { regex: "^,$", follows: ofKind("default_parameter", "typed_default_parameter") },
    },
  },
];

/** The grammar takes any indentation, so compare each statement's with that of the first in its block. */
function misindented(block: SgNode, lines: readonly string[]): number[] {
  const indentOf = (line: number): string => /^[ \t]*/.exec(lines[line - 1] ?? "")?.[0] ?? "";
  const statements = block.namedChildren().filter((node) => node.kind() !== "comment");
  const [first] = statements;
  const isModule = block.kind() === "module";
  if (!first) return isModule ? [] : [endLineOf(block)];
  const expected = isModule ? "" : indentOf(lineOf(first));
  return statements.map(lineOf).filter((line) => indentOf(line) !== expected);
}

function tolerated({ root, text }: ParsedFile): number[] {
  const lines = text.split("\n");
  return [
    ...root.findAll({ rule: { any: MISPLACED } }).map(lineOf),
    ...findKinds(root, ["module", "block"]).flatMap((block) => misindented(block, lines)),
  ];
}

export const python: SyntaxParser = {
  name: "python3",
  external: { install: systemInstallCommand("python3"), tolerated },
  async errorsIn({ text }, signal) {
    const pattern = /^source\.py:(?<line>\d+): (?<message>.*)/gm;
    const args = ["-I", "-S", "-W", "ignore", "-c", COMPILE];
    const [error] = await runExternalParser(
      { program: "python3", args, file: "source.py", text, pattern },
      signal,
    );
    if (!error) return [];
    const [, minor, message = ""] = /^3\.(\d+) (.*)/.exec(error.message) ?? [];
    const unknown = ADDED_IN.filter(([since]) => since > Number(minor)).map(([, syntax]) => syntax);
    return allowForNewerSyntax([{ line: error.line, message }], text, unknown);
  },
};
