import type { Language } from "../language.ts";
import { modifiersOf } from "../nodes.ts";

export const swift: Language = {
  id: "swift",
  name: "Swift",
  extensions: [".swift"],
  interpreters: ["swift"],
  grammar: "swift",
  kinds: {
    comments: ["comment", "multiline_comment"],
    strings: ["line_string_literal", "multi_line_string_literal", "raw_string_literal"],
    identifiers: ["simple_identifier", "type_identifier"],
    imports: ["import_declaration"],
    functions: ["function_declaration", "init_declaration"],
  },
  testFile: /Tests?\.swift$/,
  isPublic: (definition) =>
    modifiersOf(definition, "modifiers").some((word) => word === "public" || word === "open"),
};
