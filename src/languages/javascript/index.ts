import type { SgNode } from "@ast-grep/napi";
import type { Language } from "../language.ts";
import { kindOf, modifiersOf } from "../nodes.ts";

/** What may lie between a function and the statement that exports it. */
const HOLDERS = new Set([
  "variable_declarator",
  "lexical_declaration",
  "variable_declaration",
  "class_body",
  "class",
  "class_declaration",
  "abstract_class_declaration",
  "field_definition",
  "public_field_definition",
  "object",
  "pair",
  "parenthesized_expression",
  "as_expression",
  "satisfies_expression",
]);

const COMMONJS_EXPORT = /^(module\.exports|exports)\b/;

function isPublic(definition: SgNode, name: string): boolean {
  if (name.startsWith("#")) return false;
  let topName = name;
  let node: SgNode | null = definition;
  do {
    if (modifiersOf(node, "accessibility_modifier").includes("private")) return false;
    topName = node.field("name")?.text() ?? topName;
    node = node.parent();
  } while (node && HOLDERS.has(kindOf(node)));

  if (node?.kind() === "export_statement") return true;
  if (node?.kind() === "assignment_expression") return COMMONJS_EXPORT.test(node.text());
  return node?.kind() === "program" && isExportedByName(node, topName);
}

const exportedNames = new WeakMap<object, Set<string>>();

/** `export { name }`, `export default name` or `module.exports = { name }`. */
function isExportedByName(program: SgNode, name: string): boolean {
  const file = program.getRoot();
  const names = exportedNames.get(file) ?? new Set(program.children().flatMap(namesExportedBy));
  exportedNames.set(file, names);
  return names.has(name);
}

function namesExportedBy(statement: SgNode): string[] {
  const exported = valueExportedBy(statement);
  if (!exported) return [];
  const isList = exported.kind() === "object" || exported.kind() === "export_clause";
  const entries = isList ? exported.namedChildren() : [exported];
  return entries.map((entry) => (entry.field("value") ?? entry.field("name") ?? entry).text());
}

function valueExportedBy(statement: SgNode): SgNode | null | undefined {
  if (statement.kind() === "export_statement") {
    return statement.field("source") ? undefined : statement.namedChildren().at(-1);
  }
  const assigns = statement.kind() === "expression_statement" && COMMONJS_EXPORT.test(statement.text());
  return assigns ? statement.child(0)?.field("right") : undefined;
}

export const javascript: Language = {
  id: "javascript",
  name: "JavaScript",
  extensions: [".js", ".mjs", ".cjs", ".jsx"],
  interpreters: ["node", "nodejs"],
  grammar: "JavaScript",
  kinds: {
    comments: ["comment"],
    strings: ["string", "template_string", "regex", "jsx_text"],
    identifiers: [
      "identifier",
      "property_identifier",
      "private_property_identifier",
      "shorthand_property_identifier",
      "shorthand_property_identifier_pattern",
    ],
    imports: ["import_statement"],
    functions: [
      "function_declaration",
      "generator_function_declaration",
      "function_expression",
      "generator_function",
      "arrow_function",
      "method_definition",
    ],
  },
  testFile: /([._-](test|spec)|\.(cy|e2e|test-d)|^test)\.[cm]?[jt]sx?$/,
  isPublic,
};
