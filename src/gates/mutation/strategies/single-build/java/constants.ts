// javac copies a constant's value into the classes that use it, so a switch cannot change one.
import type { SgNode } from "@ast-grep/napi";
import { findKinds, kindOf, modifiersOf, nameOf } from "../../../../../languages/nodes.ts";
import { parseText } from "../../../../../languages/parse.ts";

const CONSTANT_TYPE = /^(boolean|byte|char|short|int|long|float|double|var|(java\.lang\.)?String)$/;
const NEVER_CONSTANT = ["method_invocation", "object_creation_expression", "array_access"];

/** Whether a node declares what may be a constant. */
export function declaresConstant(node: SgNode): boolean {
  const [declaration, value] = [node.parent(), node.field("value")];
  if (node.kind() !== "variable_declarator" || !declaration || !value) return false;
  return (
    (kindOf(declaration) === "constant_declaration" ||
      modifiersOf(declaration, "modifiers").includes("final")) &&
    CONSTANT_TYPE.test(declaration.field("type")?.text() ?? "") &&
    findKinds(value, NEVER_CONSTANT).length === 0
  );
}

/** The files that may hold a copy of a constant, or of another that is made from it. */
export function usersOfConstant(name: string, sources: ReadonlyMap<string, string>): Set<string> {
  const names = new Set([name]);
  const users = new Set<string>();
  for (const constant of names) {
    for (const [file, text] of sources) {
      if (!mentions(text, constant)) continue;
      users.add(file);
      const root = parseText(file, text)?.root;
      for (const other of root ? findKinds(root, ["variable_declarator"]) : [])
        if (mentions(other.text(), constant) && declaresConstant(other)) names.add(nameOf(other));
    }
  }
  return users;
}

function mentions(text: string, name: string): boolean {
  return text.includes(name) && text.split(/[^\p{L}\p{N}_$]+/u).includes(name);
}
