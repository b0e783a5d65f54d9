import type { Language } from "../language.ts";
import { modifiersOf } from "../nodes.ts";

export const java: Language = {
  id: "java",
  name: "Java",
  extensions: [".java"],
  grammar: "java",
  kinds: {
    comments: ["line_comment", "block_comment"],
    strings: ["string_literal", "character_literal"],
    identifiers: ["identifier", "type_identifier"],
    imports: ["import_declaration"],
    functions: ["method_declaration", "constructor_declaration", "lambda_expression"],
  },
  testFile: /(Tests?|[a-z]IT)\.java$/,
  isPublic(definition) {
    const modifiers = modifiersOf(definition, "modifiers");
    if (definition.parent()?.kind() === "interface_body") return !modifiers.includes("private");
    return modifiers.includes("public");
  },
};
