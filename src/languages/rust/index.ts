import type { Language } from "../language.ts";

export const rust: Language = {
  id: "rust",
  name: "Rust",
  extensions: [".rs"],
  grammar: "rust",
  kinds: {
    comments: ["line_comment", "block_comment"],
    strings: ["string_literal", "raw_string_literal", "char_literal"],
    identifiers: ["identifier", "field_identifier", "type_identifier"],
    imports: ["use_declaration", "extern_crate_declaration"],
    functions: ["function_item", "closure_expression"],
  },
  testFile: /(^|_)tests?\.rs$/,
  isPublic: (definition) => definition.child(0)?.text() === "pub",
};
