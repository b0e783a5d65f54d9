import type { SgNode } from "@ast-grep/napi";
import { childOfKind, endLineOf, findKinds, kindOf, lineOf } from "./nodes.ts";
import type { ParsedFile } from "./parse.ts";

/** A function or method that has a name: its own, or that of the variable or property it is given to. */
export interface FunctionDefinition {
  name: string;
  node: SgNode;
  /** Absent for an abstract method, and where the grammar leaves out an empty body. */
  body?: SgNode;
  line: number;
  endLine: number;
  /** Whether code in other files may call it. Worked out on first use. */
  readonly isPublic: boolean;
}

/** For each kind of node that gives a function a name, the field that holds it. */
const NAMING_FIELDS: Record<string, string> = {
  variable_declarator: "name",
  public_field_definition: "name",
  field_definition: "property",
  pair: "key",
  assignment_expression: "left",
};

const known = new WeakMap<ParsedFile, FunctionDefinition[]>();

/** The named functions of a file, in source order. A callback with no name is part of the function around it. */
export function functionsOf(parsed: ParsedFile): FunctionDefinition[] {
  const { root, language } = parsed;
  const functions =
    known.get(parsed) ??
    findKinds(root, language.kinds.functions).flatMap((node) => define(node, parsed) ?? []);
  known.set(parsed, functions);
  return functions;
}

/** The innermost named function that holds a line. */
export function enclosingFunction(parsed: ParsedFile, line: number): FunctionDefinition | undefined {
  return functionsOf(parsed).findLast((found) => found.line <= line && line <= found.endLine);
}

function define(node: SgNode, { language }: ParsedFile): FunctionDefinition | undefined {
  const name = ownName(node) ?? givenName(node);
  if (name === undefined) return undefined;
  return {
    name,
    node,
    body: node.field("body") ?? childOfKind(node, "function_body"),
    line: lineOf(node),
    endLine: endLineOf(node),
    get isPublic() {
      return language.isPublic(node, name);
    },
  };
}

function ownName(node: SgNode): string | undefined {
  const declarator = node.field("declarator");
  if (declarator) return declaredName(declarator);
  return (node.field("name") ?? childOfKind(node, "simple_identifier"))?.text();
}

/** C wraps the name in a declarator for the parameters, and one for each `*` or `&` of the result. */
function declaredName(declarator: SgNode): string {
  let node = declarator;
  while (kindOf(node).endsWith("_declarator")) {
    const inner = node.field("declarator") ?? node.namedChildren()[0];
    if (!inner) break;
    node = inner;
  }
  return (node.field("name") ?? node).text();
}

function givenName(node: SgNode): string | undefined {
  const holder = node.parent();
  if (holder?.kind() === "export_statement") return "default";
  const field = NAMING_FIELDS[kindOf(holder)];
  const target = field ? holder?.field(field) : undefined;
  return (target?.field("property") ?? target)?.text();
}
