import type { SgNode } from "@ast-grep/napi";
import { EMPTY_BRACES, type Language } from "../language.ts";
import { BITWISE_AND_SHIFT_SWAPS, C_LIKE, pairs } from "../mutants/syntax.ts";
import { kindOf, modifiersOf } from "../nodes.ts";
import { javascriptTests } from "./tests.ts";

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

const IDLE_ARROW = String.raw`(async )?(\([^()]*\)|\w+)\s*=>\s*(${EMPTY_BRACES}|undefined|void 0)`;
const IDLE_FUNCTION = String.raw`function\s*\([^()]*\)\s*${EMPTY_BRACES}`;

/** The condition keeps a compiler or a linter from calling the code after it unreachable. */
const THROW = 'if (Date.now()) throw new Error("canary");';

export const javascript: Language = {
  id: "javascript",
  name: "JavaScript",
  family: "javascript",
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
    statementLists: ["program", "statement_block", "switch_case", "switch_default"],
    choices: ["if_statement", "ternary_expression", "switch_case", "pair"],
    attributes: [],
    bindings: ["function_declaration", "variable_declarator", "assignment_expression"],
  },
  testFile: /([._-](test|spec)|\.(cy|e2e|test-d)|^test)\.[cm]?[jt]sx?$/,
  isPublic,
  commentSyntax: "slashes",
  errorHandling: {
    handler: "catch_clause",
    raises: { kind: "throw_statement", regex: "^throw new " },
    discards: [
      {
        hint: /\.catch\(/,
        kind: "call_expression",
        regex: String.raw`\.catch\(\s*(${IDLE_ARROW}|${IDLE_FUNCTION}|(_\.)?noop)\s*\)$`,
        isCertain: true,
      },
    ],
  },
  canary: { onLoad: THROW, statement: THROW },
  mutationSyntax: {
    ...C_LIKE,
    nothing: "undefined",
    swaps: BITWISE_AND_SHIFT_SWAPS,
    opposites: pairs(`min:max floor:ceil some:every startsWith:endsWith toLowerCase:toUpperCase
      trimStart:trimEnd padStart:padEnd pop:shift`),
  },
  testDialect: javascriptTests,
  testRunChecks: {
    kinds: [
      "member_expression",
      "subscript_expression",
      "binary_expression",
      "unary_expression",
      "call_expression",
    ],
    starts: [
      /(process|import\.meta|Bun)\.env\??(\.|\[["'])(VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|MOCHA\w*|TEST(ING)?)\b/,
      /(process|import\.meta)\.env\??(\.|\[["'])(NODE_ENV|MODE|npm_lifecycle_event)(["']\])? ?[!=]==? ?["']test(ing)?["']/,
      /["']test["'] ?[!=]==? ?process\.env\.NODE_ENV|["'](VITEST|JEST_WORKER_ID)["'] in /,
      /typeof (global(This)?\.)?(jest|vi|vitest|describe|it|expect) ?[!=]=/,
      /(global(This)?|\(globalThis as \w+\))\.(jest|__vitest\w+|describe|expect)\b/,
    ],
  },
  readsCallStack: /\bError\((\)|[^()]*\)\.stack\b)|\bcallee\.caller\b|\b(getCallSites?|callsites)\(/,
  loadImportReader: async () => (await import("./imports.ts")).javascriptImports,
};
