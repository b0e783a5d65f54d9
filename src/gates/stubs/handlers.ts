import type { FunctionDefinition } from "../../languages/functions.ts";
import { endLineOf, findKinds, kindOf, lineOf } from "../../languages/nodes.ts";
import type { ParsedFile } from "../../languages/parse.ts";

const REGISTERS = /\b(on|once|addEventListener|handle|HandleFunc|register\w*|command|tool|subscribe)$/;

/**
 * Callbacks that are registered under a name, as in `app.get("/cart", () => {})`. Any other callback may well be a
 * default or a fallback, whose whole job is to fail.
 */
export function registeredCallbacksIn({ root, language }: ParsedFile): FunctionDefinition[] {
  return findKinds(root, language.kinds.functions).flatMap((node) => {
    const [list, body] = [node.parent(), node.field("body")];
    if (!list || !body || node.field("name") || !/^argument(s|_list)$/.test(kindOf(list))) return [];
    const name = /^["']([^"']{1,80})["']$/.exec(list.namedChildren()[0]?.text() ?? "")?.[1];
    const callee = list.parent()?.field("function") ?? list.parent()?.field("name");
    if (!name || !(name.startsWith("/") || REGISTERS.test(callee?.text() ?? ""))) return [];
    return { name, node, body, line: lineOf(node), endLine: endLineOf(node), isPublic: false };
  });
}
