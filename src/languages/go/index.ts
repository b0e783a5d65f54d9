import { anyOf } from "../../core/patterns.ts";
import { EMPTY_BRACES, type Language } from "../language.ts";
import { BITWISE_AND_SHIFT_SWAPS, C_LIKE, pairs } from "../mutants/syntax.ts";
import { goTests } from "./tests.ts";

/** Functions of the standard library whose last result is known to be an error. */
const FALLIBLE = anyOf(
  /Atoi|Parse\w*|(Unm|M)arshal\w*|Decode\w*/,
  /Open\w*|Create\w*|Read(File|All|Dir)|Query|Exec|NewRequest\w*|http\.(Get|Post)/,
);

export const go: Language = {
  id: "go",
  name: "Go",
  family: "go",
  extensions: [".go"],
  grammar: "go",
  kinds: {
    comments: ["comment"],
    strings: ["interpreted_string_literal", "raw_string_literal", "rune_literal"],
    identifiers: ["identifier", "field_identifier", "type_identifier", "package_identifier"],
    imports: ["import_declaration"],
    functions: ["function_declaration", "method_declaration", "func_literal"],
    statementLists: ["block", "statement_list"],
    choices: ["if_statement", "expression_case", "keyed_element"],
    attributes: [],
    bindings: [],
  },
  testFile: /_test\.go$/,
  isPublic: (definition, name) => definition.kind() !== "func_literal" && /^\p{Lu}/u.test(name),
  commentSyntax: "slashes",
  errorHandling: {
    handler: null,
    raises: { kind: "return_statement", regex: String.raw`^return [^{]*(errors\.New|fmt\.Errorf)\(` },
    discards: [
      {
        hint: /!= nil/,
        kind: "if_statement",
        regex: String.raw`^[^{]*[eE]rr\w* != nil\s*${EMPTY_BRACES}$`,
        isCertain: true,
      },
      { hint: /_ = /, kind: "assignment_statement", regex: String.raw`^_ = err\w*$`, isCertain: true },
      {
        hint: /_ = /,
        kind: "assignment_statement",
        regex: String.raw`^(\w+, )?_ = [\w.]*\w\(`,
        isCertain: false,
      },
      {
        hint: /, _ := /,
        kind: "short_var_declaration",
        regex: String.raw`^\w+, _ := [\w.]*(${FALLIBLE.source})\(`,
        isCertain: true,
      },
    ],
  },
  canary: { onLoad: null, statement: 'if true { panic("canary") };' },
  mutationSyntax: {
    ...C_LIKE,
    swaps: BITWISE_AND_SHIFT_SWAPS,
    opposites: pairs("Floor:Ceil HasPrefix:HasSuffix TrimPrefix:TrimSuffix ToLower:ToUpper min:max"),
    rejectsUnused: true,
  },
  testDialect: goTests,
  testRunChecks: {
    kinds: ["call_expression"],
    starts: [
      /testing\.Testing\(\)|flag\.Lookup\("test\.|strings\.\w+\([\w.(]{0,20}os\.Args\[\w+\]\)?, "[.-_]test/,
    ],
  },
  readsCallStack: /\b(runtime\.(Callers?|Stack)|debug\.Stack)\(/,
  loadImportReader: async () => (await import("./imports.ts")).goImports,
};
