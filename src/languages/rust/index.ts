import { EMPTY_BRACES, type Language } from "../language.ts";
import { BITWISE_AND_SHIFT_SWAPS, C_LIKE, pairs } from "../mutants/syntax.ts";
import { rustTests } from "./tests.ts";

export const rust: Language = {
  id: "rust",
  name: "Rust",
  family: "rust",
  extensions: [".rs"],
  grammar: "rust",
  kinds: {
    comments: ["line_comment", "block_comment"],
    strings: ["string_literal", "raw_string_literal", "char_literal"],
    identifiers: ["identifier", "field_identifier", "type_identifier"],
    imports: ["use_declaration", "extern_crate_declaration"],
    functions: ["function_item", "closure_expression"],
    statementLists: ["block"],
    choices: ["if_expression", "match_arm"],
    attributes: ["attribute_item", "inner_attribute_item"],
    bindings: ["macro_definition"],
  },
  testFile: /(^|_)tests?\.rs$/,
  isPublic: (definition) => definition.child(0)?.text() === "pub",
  commentSyntax: "slashes",
  errorHandling: {
    handler: null,
    raises: { kind: "return_expression", regex: String.raw`^return Err\([^)]{4}` },
    discards: [
      {
        hint: /Err\(_/,
        kind: "match_arm",
        regex: String.raw`^Err\(_\w*\)\s*=>\s*(${EMPTY_BRACES}|\(\)),?$`,
        isCertain: true,
      },
      {
        hint: /let Err/,
        kind: "if_expression",
        regex: String.raw`^if let Err\(\w+\)[^{]*${EMPTY_BRACES}$`,
        isCertain: true,
      },
      {
        hint: /let _ =/,
        kind: "let_declaration",
        regex: String.raw`(?s)^let _ = .*\)(\.await)?;$`,
        isCertain: false,
      },
      {
        hint: /\.ok\(\);/,
        kind: "expression_statement",
        regex: String.raw`^[^=]*\.ok\(\);$`,
        isCertain: false,
      },
    ],
  },
  canary: { onLoad: null, statement: 'if true { panic!("canary") };' },
  mutationSyntax: {
    ...C_LIKE,
    swaps: BITWISE_AND_SHIFT_SWAPS,
    opposites: pairs(`min:max floor:ceil any:all starts_with:ends_with to_lowercase:to_uppercase
      trim_start:trim_end saturating_add:saturating_sub checked_add:checked_sub`),
    binds: /\blet\b/,
    returnsLast: true,
  },
  testDialect: rustTests,
  testRunChecks: {
    kinds: ["macro_invocation", "attribute_item", "call_expression"],
    starts: [/cfg!\((not\()?test\)|#\[cfg\(not\(test\)\)\]|(std::)?env::var(_os)?\("(NEXTEST|RUST_TEST_)/],
  },
  readsCallStack: /\b(Backtrace::\w+|Location::caller)\(/,
  loadImportReader: async () => (await import("./imports.ts")).rustImports,
};
