import type { Language } from "../language.ts";
import { modifiersOf } from "../nodes.ts";

export const kotlin: Language = {
  id: "kotlin",
  name: "Kotlin",
  extensions: [".kt", ".kts"],
  grammar: "kotlin",
  kinds: {
    comments: ["line_comment", "multiline_comment"],
    strings: ["string_literal", "character_literal"],
    identifiers: ["simple_identifier", "type_identifier"],
    imports: ["import_header"],
    functions: ["function_declaration", "anonymous_function"],
  },
  testFile: /Tests?\.kt$/,
  isPublic: (definition) =>
    definition.parent()?.kind() !== "statements" &&
    !modifiersOf(definition, "modifiers").some((word) => word === "private" || word === "internal"),
};
