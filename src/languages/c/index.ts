import type { Language } from "../language.ts";
import { BITWISE_AND_SHIFT_SWAPS, C_LIKE, type MutationSyntax, pairs } from "../mutants/syntax.ts";
import { modifiersOf } from "../nodes.ts";
import { cTests } from "./tests.ts";

export const C_MUTATIONS: MutationSyntax = {
  ...C_LIKE,
  true: "1",
  false: "0",
  swaps: BITWISE_AND_SHIFT_SWAPS,
  opposites: pairs("fmin:fmax floor:ceil tolower:toupper"),
};

export const c: Language = {
  id: "c",
  name: "C",
  family: "c",
  extensions: [".c", ".h"],
  grammar: "c",
  kinds: {
    comments: ["comment"],
    strings: ["string_literal", "char_literal", "system_lib_string"],
    identifiers: ["identifier", "field_identifier", "type_identifier"],
    imports: ["preproc_include"],
    functions: ["function_definition"],
    statementLists: ["compound_statement", "case_statement"],
    choices: [],
    attributes: [],
    bindings: [],
  },
  testFile: /^test_.*\.c$|[_-]tests?\.c$/,
  isPublic: (definition) => !modifiersOf(definition, "storage_class_specifier").includes("static"),
  commentSyntax: "slashes",
  errorHandling: {
    handler: null,
    raises: { kind: "return_statement", regex: "^return -E[A-Z]+" },
    discards: [],
  },
  canary: {
    onLoad: null,
    // Unlike `abort`, this needs no header.
    statement: "__builtin_trap();",
  },
  mutationSyntax: C_MUTATIONS,
  testDialect: cTests,
  testRunChecks: null,
  loadImportReader: async () => (await import("../imports/convention.ts")).cImports,
};
