import type { SgNode } from "@ast-grep/napi";
import type { Language } from "../language.ts";
import { BITWISE_AND_SHIFT_SWAPS, pairs } from "../mutants/syntax.ts";
import { pythonTests } from "./tests.ts";

function isPublic(definition: SgNode, name: string): boolean {
  const isHidden = (outer: SgNode): boolean =>
    outer.kind() === "function_definition" ||
    (outer.kind() === "class_definition" && Boolean(outer.field("name")?.text().startsWith("_")));
  return !name.startsWith("_") && !definition.ancestors().some(isHidden);
}

export const python: Language = {
  id: "python",
  name: "Python",
  family: "python",
  extensions: [".py", ".pyi", ".pyw"],
  fileNames: ["SConstruct", "SConscript"],
  interpreters: ["python", "pypy"],
  grammar: "python",
  kinds: {
    comments: ["comment"],
    strings: ["string"],
    identifiers: ["identifier"],
    imports: ["import_statement", "import_from_statement", "future_import_statement"],
    functions: ["function_definition"],
    statementLists: ["module", "block"],
    choices: ["if_statement", "elif_clause", "conditional_expression", "case_clause", "pair"],
    attributes: [],
    bindings: ["function_definition", "assignment"],
  },
  testFile: /^(test_.*|.*_tests?|tests|conftest)\.py$/,
  isPublic,
  commentSyntax: "hash",
  errorHandling: {
    handler: "except_clause",
    raises: { kind: "raise_statement", regex: String.raw`^raise [\w.]*[A-Z]` },
    discards: [
      {
        hint: /suppress\(/,
        kind: "with_item",
        regex: String.raw`suppress\((Base)?Exception\)`,
        isCertain: true,
      },
    ],
  },
  canary: {
    onLoad: 'raise RuntimeError("canary")',
    // `except Exception` must not hide it.
    statement: 'raise BaseException("canary");',
  },
  mutationSyntax: {
    true: "True",
    false: "False",
    not: "not ",
    skip: "pass",
    nothing: "None",
    swaps: { ...BITWISE_AND_SHIFT_SWAPS, "//": "*", "//=": "*=" },
    opposites: pairs("min:max any:all startswith:endswith lower:upper lstrip:rstrip"),
    binds: /:=/,
    declaresByAssigning: true,
  },
  testDialect: pythonTests,
  testRunChecks: {
    kinds: ["call", "comparison_operator", "subscript", "attribute"],
    starts: [
      /["'](_?pytest|unittest|nose)["'] (not )?in (sys\.(modules|argv)|os\.)|["']test["'] in sys\.argv/,
      /["']PYTEST_\w+["'] (not )?in |(os\.)?(getenv\(|environ(\.get\(|\[))["'](PYTEST_\w+|TESTING)["']/,
      /sys\.(modules\.get\(|argv\[0\]\.\w+\()["'](pytest|unittest)|(hasattr\(sys, ["']|sys\.)_called_from_test/,
      /any\(.{0,80}["'](_?pytest|test_).{0,80}sys\.(argv|modules)/,
    ],
  },
  readsCallStack: /\b(inspect\.stack|_getframe|currentframe|(extract|format|walk)_stack)\(/,
  loadImportReader: async () => (await import("./imports.ts")).pythonImports,
};
