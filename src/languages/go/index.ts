import type { Language } from "../language.ts";

export const go: Language = {
  id: "go",
  name: "Go",
  extensions: [".go"],
  grammar: "go",
  kinds: {
    comments: ["comment"],
    strings: ["interpreted_string_literal", "raw_string_literal", "rune_literal"],
    identifiers: ["identifier", "field_identifier", "type_identifier", "package_identifier"],
    imports: ["import_declaration"],
    functions: ["function_declaration", "method_declaration", "func_literal"],
  },
  testFile: /_test\.go$/,
  isPublic: (definition, name) => definition.kind() !== "func_literal" && /^\p{Lu}/u.test(name),
};
