// Tells whether two versions of a file differ only in what no call can show.
import type { SgNode } from "@ast-grep/napi";
import type { ChangedFile } from "../core/change.ts";
import { anyOf } from "../core/patterns.ts";
import { isComment, kindOf } from "./nodes.ts";
import { parse } from "./parse.ts";

/** Spaces count in these. */
const VERBATIM = /string|template|regex|literal$|token_tree|^jsx/;
const ERASED_TYPES = anyOf(
  /^type_(annotation|parameters|arguments|predicate_annotation)$/,
  /^(interface|type_alias)_declaration$/,
);
const ALLOW_LAST_COMMA = /^(argument_list|arguments|(formal_)?parameters|dictionary|list|set|object)$/;
const READS_HINTS = /__doc__|__annotations__|get_type_hints|inspect\./;
const TYPING_IMPORT = /^from typing import \(?([^)\n]*(?:\n {2}[^)\n]*)*)/gm;

/** Whether only comments, docstrings, layout, quotes, or types that the language does not act on have changed. */
export function runsTheSame({ before, after }: ChangedFile): boolean {
  const [old, now] = [before, after].map((version) => version && parse(version));
  if (!old || !now || old.language !== now.language || READS_HINTS.test(now.text)) return false;
  const kept = typingNamesIn(now.text);
  const isLost = (name: string): boolean =>
    !kept.includes(name) && new RegExp(`\\b${name}\\b`).test(now.text);
  const same = (a: SgNode, b: SgNode): boolean => {
    if (kindOf(a) !== kindOf(b)) return false;
    if (a.text() === b.text() && a.range().start.column === b.range().start.column) return true;
    if (a.isLeaf() || VERBATIM.test(kindOf(a))) return unquoted(a) === unquoted(b);
    const [ours = [], theirs = []] = [a, b].map((node) => runningPartsOf(node, now.language.family));
    return ours.length === theirs.length && ours.every((part, at) => same(part, theirs[at] as SgNode));
  };
  return same(old.root, now.root) && !typingNamesIn(old.text).some(isLost);
}

function typingNamesIn(text: string): string[] {
  return [...text.matchAll(TYPING_IMPORT)].flatMap(([, names = ""]) => names.match(/\w+/g) ?? []);
}

function unquoted(node: SgNode): string {
  return kindOf(node) === "string" ? node.text().replace(/^(\w*)'([^'"]*)'$/, '$1"$2"') : node.text();
}

function runningPartsOf(node: SgNode, family: string): SgNode[] {
  const parts = node.children().filter((child) => !isComment(child));
  const hasLastComma = ALLOW_LAST_COMMA.test(kindOf(node)) && parts.at(-2)?.text() === ",";
  if (hasLastComma) parts.splice(-2, 1);
  if (family === "python") return withoutHints(node, parts);
  return family === "javascript" ? parts.filter((part) => !ERASED_TYPES.test(kindOf(part))) : parts;
}

/** A decorator or a class may act on annotations, so only those of a plain function are left out. */
function withoutHints(node: SgNode, parts: SgNode[]): SgNode[] {
  const isPlain = (owner: SgNode | null): boolean =>
    owner?.kind() === "function_definition" && owner.parent()?.kind() !== "decorated_definition";
  if (isPlain(node)) return parts.filter((part) => !["->", "type"].includes(kindOf(part)));
  if (kindOf(node) === "parameters" && isPlain(node.parent())) {
    return parts.flatMap((part) =>
      /^(typed_)?(default_)?parameter$/.test(kindOf(part))
        ? part.children().filter((child) => ![":", "type"].includes(kindOf(child)))
        : part,
    );
  }
  if (kindOf(node) === "module")
    return parts.filter((part) => !part.text().startsWith("from typing import "));
  const hasDocstring =
    kindOf(node) === "block" &&
    isPlain(node.parent()) &&
    /^r?("""|''')(?:(?!\1).)*\1$/s.test(parts[0]?.text() ?? "");
  return hasDocstring ? parts.slice(1) : parts;
}
