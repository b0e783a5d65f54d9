// `catch`, `except` and `rescue`, in one shape.
import type { SgNode } from "@ast-grep/napi";
import { codeOf, isBlock, statementsOf } from "./blocks.ts";
import { findKinds, isComment } from "./nodes.ts";
import type { ParsedFile } from "./parse.ts";

export interface CatchClause {
  node: SgNode;
  /** What comes before the body: "catch (IOException e)". */
  heading: string;
  /** The types that it names. */
  types: string[];
  catchesAll: boolean;
  statements: string[];
  /** The statements whose errors it catches. */
  guarded: string[];
}

const ROOT_TYPE = /^(Exception|BaseException|Throwable|RuntimeException|StandardError|Error|exception)$/;
const TYPE_NAME = /\b([A-Z]\w*|\w+_error|exception(?= ?(const)? ?&))\b(?![.:\\])|(?<=\.)[a-z]\w*(?![\w.])/g;

export function catchClausesIn({ root, language, text }: ParsedFile): CatchClause[] {
  const kind = language.errorHandling?.handler;
  if (!kind || !/catch|except|rescue/.test(text)) return [];
  return findKinds(root, [kind])
    .filter((node) => node.isNamed())
    .map((node) => {
      const parts = node.children().filter((part) => !isComment(part));
      const heading = parts
        .filter((part) => !isBlock(part))
        .map(codeOf)
        .join(" ");
      const types = heading.match(TYPE_NAME) ?? [];
      const earlier = node
        .prevAll()
        .filter((part) => part.isNamed() && !isComment(part) && part.kind() !== kind);
      const tried = language.id === "ruby" ? earlier : statementsOf(earlier.find(isBlock));
      return {
        node,
        heading,
        types,
        catchesAll: types.length === 0 || types.some((type) => ROOT_TYPE.test(type)),
        statements: statementsOf(parts.find(isBlock)).map(codeOf),
        guarded: tried.map(codeOf),
      };
    });
}
