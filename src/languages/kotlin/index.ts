import type { Language } from "../language.ts";
import { C_LIKE, pairs } from "../mutants/syntax.ts";
import { modifiersOf } from "../nodes.ts";
import { kotlinTests } from "./tests.ts";

export const kotlin: Language = {
  id: "kotlin",
  name: "Kotlin",
  family: "java",
  extensions: [".kt", ".kts"],
  grammar: "kotlin",
  kinds: {
    comments: ["line_comment", "multiline_comment"],
    strings: ["string_literal", "character_literal"],
    identifiers: ["simple_identifier", "type_identifier"],
    imports: ["import_header"],
    functions: ["function_declaration", "anonymous_function"],
    statementLists: ["statements"],
    choices: [],
    attributes: [],
    bindings: [],
  },
  testFile: /Tests?\.kt$/,
  isPublic: (definition) =>
    definition.parent()?.kind() !== "statements" &&
    !modifiersOf(definition, "modifiers").some((word) => word === "private" || word === "internal"),
  commentSyntax: "slashes",
  errorHandling: {
    handler: "catch_block",
    raises: { kind: "jump_expression", regex: "^throw [A-Z]" },
    discards: [],
  },
  canary: { onLoad: null, statement: 'if (true) throw kotlin.Error("canary");' },
  mutationSyntax: {
    ...C_LIKE,
    skip: "Unit",
    opposites: pairs("minOf:maxOf any:all first:last startsWith:endsWith lowercase:uppercase"),
    binds: /\bis\b|[!=]=\s*null\b|\bisNullOr/,
    misgroups: true,
  },
  testDialect: kotlinTests,
  testRunChecks: null,
  readsCallStack: /\.stackTrace\b|\bStackWalker\b/,
  loadImportReader: async () => (await import("../imports/convention.ts")).jvmImports,
};
