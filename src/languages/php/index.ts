import type { Language } from "../language.ts";
import { BITWISE_AND_SHIFT_SWAPS, C_LIKE, pairs } from "../mutants/syntax.ts";
import { modifiersOf } from "../nodes.ts";
import { phpTests } from "./tests.ts";

export const php: Language = {
  id: "php",
  name: "PHP",
  family: "php",
  extensions: [".php", ".phtml"],
  interpreters: ["php"],
  claims: (path) => !path.endsWith(".blade.php"),
  grammar: "php",
  kinds: {
    comments: ["comment"],
    strings: ["string", "encapsed_string", "heredoc", "nowdoc"],
    identifiers: ["name"],
    imports: ["namespace_use_declaration"],
    functions: ["function_definition", "method_declaration", "anonymous_function", "arrow_function"],
    statementLists: ["program", "compound_statement", "colon_block", "case_statement", "default_statement"],
    choices: [],
    attributes: [],
    bindings: [],
  },
  testFile: /(Test|Cest)\.php$/,
  isPublic: (definition) =>
    definition.field("name") !== null &&
    modifiersOf(definition, "visibility_modifier").every((word) => word === "public"),
  commentSyntax: "slashes",
  errorHandling: {
    handler: "catch_clause",
    raises: { kind: "throw_expression", regex: "^throw new " },
    discards: [],
  },
  canary: { onLoad: '<?php throw new Error("canary"); ?>', statement: 'throw new \\Error("canary");' },
  mutationSyntax: {
    ...C_LIKE,
    nothing: "null",
    swaps: BITWISE_AND_SHIFT_SWAPS,
    opposites: pairs("min:max floor:ceil str_starts_with:str_ends_with strtolower:strtoupper ltrim:rtrim"),
    declaresByAssigning: true,
  },
  testDialect: phpTests,
  testRunChecks: null,
  readsCallStack: /\bdebug_backtrace\(/,
  loadImportReader: async () => (await import("../imports/convention.ts")).phpImports,
};
