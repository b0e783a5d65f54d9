import type { Language } from "../language.ts";
import { C_LIKE, pairs } from "../mutants/syntax.ts";
import { modifiersOf } from "../nodes.ts";
import { swiftTests } from "./tests.ts";

export const swift: Language = {
  id: "swift",
  name: "Swift",
  family: "swift",
  extensions: [".swift"],
  interpreters: ["swift"],
  grammar: "swift",
  kinds: {
    comments: ["comment", "multiline_comment"],
    strings: ["line_string_literal", "multi_line_string_literal", "raw_string_literal"],
    identifiers: ["simple_identifier", "type_identifier"],
    imports: ["import_declaration"],
    functions: ["function_declaration", "init_declaration"],
    statementLists: ["statements"],
    choices: [],
    attributes: [],
    bindings: [],
  },
  testFile: /Tests?\.swift$/,
  isPublic: (definition) =>
    modifiersOf(definition, "modifiers").some((word) => word === "public" || word === "open"),
  commentSyntax: "slashes",
  errorHandling: {
    handler: "catch_block",
    raises: { kind: "control_transfer_statement", regex: "^throw [A-Z.]" },
    discards: [],
  },
  canary: { onLoad: null, statement: 'fatalError("canary");' },
  mutationSyntax: {
    ...C_LIKE,
    skip: "_ = 0",
    opposites: pairs("min:max floor:ceil hasPrefix:hasSuffix lowercased:uppercased"),
    binds: /^(let|var|case|#(un)?available)\b/,
    misgroups: true,
  },
  testDialect: swiftTests,
  testRunChecks: null,
  readsCallStack: /\bcallStackSymbols\b/,
  loadImportReader: async () => (await import("../imports/convention.ts")).swiftImports,
};
