import type { Language } from "../language.ts";
import { modifiersOf } from "../nodes.ts";

export const c: Language = {
  id: "c",
  name: "C",
  extensions: [".c", ".h"],
  grammar: "c",
  kinds: {
    comments: ["comment"],
    strings: ["string_literal", "char_literal", "system_lib_string"],
    identifiers: ["identifier", "field_identifier", "type_identifier"],
    imports: ["preproc_include"],
    functions: ["function_definition"],
  },
  testFile: /^test_.*\.c$|[_-]tests?\.c$/,
  isPublic: (definition) => !modifiersOf(definition, "storage_class_specifier").includes("static"),
};
