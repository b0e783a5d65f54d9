import type { Language } from "../language.ts";
import { BITWISE_AND_SHIFT_SWAPS, C_LIKE, pairs } from "../mutants/syntax.ts";
import { modifiersOf } from "../nodes.ts";
import { javaTests } from "./tests.ts";

export const java: Language = {
  id: "java",
  name: "Java",
  family: "java",
  extensions: [".java"],
  grammar: "java",
  kinds: {
    comments: ["line_comment", "block_comment"],
    strings: ["string_literal", "character_literal"],
    identifiers: ["identifier", "type_identifier"],
    imports: ["import_declaration"],
    functions: ["method_declaration", "constructor_declaration", "lambda_expression"],
    statementLists: ["block", "constructor_body", "switch_block_statement_group"],
    choices: ["if_statement", "ternary_expression", "switch_block_statement_group", "switch_rule"],
    attributes: ["annotation"],
    bindings: ["method_declaration"],
  },
  testFile: /(Tests?|[a-z]IT)\.java$/,
  isPublic(definition) {
    const modifiers = modifiersOf(definition, "modifiers");
    if (definition.parent()?.kind() === "interface_body") return !modifiers.includes("private");
    return modifiers.includes("public");
  },
  commentSyntax: "slashes",
  errorHandling: {
    handler: "catch_clause",
    raises: { kind: "throw_statement", regex: "^throw new " },
    discards: [],
  },
  canary: { onLoad: null, statement: 'if (true) throw new java.lang.Error("canary");' },
  mutationSyntax: {
    ...C_LIKE,
    swaps: BITWISE_AND_SHIFT_SWAPS,
    opposites: pairs("min:max floor:ceil anyMatch:allMatch startsWith:endsWith toLowerCase:toUpperCase"),
    binds: /\binstanceof\s+(final\s+)?[\w.]+(<.*>|\[\])?\s*[\w(](?<=[\s>\]].|\()|[^=!<>]=[^=]/,
  },
  testDialect: javaTests,
  testRunChecks: {
    kinds: ["method_invocation"],
    starts: [
      /Class\.forName\("org\.(junit|testng)|System\.getProperty\("(surefire|org\.gradle\.test)/,
      /[\w.()]{1,60}\.(startsWith|contains)\("(org\.)?(junit|testng|surefire)/,
    ],
  },
  readsCallStack: /\bgetStackTrace\(|\bStackWalker\b/,
  loadImportReader: async () => (await import("../imports/convention.ts")).jvmImports,
};
