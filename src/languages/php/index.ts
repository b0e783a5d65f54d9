import type { Language } from "../language.ts";
import { modifiersOf } from "../nodes.ts";

export const php: Language = {
  id: "php",
  name: "PHP",
  extensions: [".php", ".phtml"],
  interpreters: ["php"],
  claims: (path) => !path.endsWith(".blade.php"),
  grammar: "php",
  kinds: {
    comments: ["comment"],
    strings: ["string", "encapsed_string", "heredoc", "nowdoc"],
    identifiers: ["name"],
    imports: ["namespace_use_declaration"],
    functions: ["function_definition", "method_declaration", "anonymous_function", "arrow_function"],
  },
  testFile: /(Test|Cest)\.php$/,
  isPublic: (definition) =>
    definition.field("name") !== null &&
    modifiersOf(definition, "visibility_modifier").every((word) => word === "public"),
};
