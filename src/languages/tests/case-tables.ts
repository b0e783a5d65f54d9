import type { SgNode } from "@ast-grep/napi";
import { enclosing, endLineOf, findKinds, kindOf, lineOf, nameOf } from "../nodes.ts";
import type { ParsedFile } from "../parse.ts";
import type { ParsedTest } from "./dialect.ts";
import { BINDING } from "./locals.ts";
import { isName, type Tokens, tokensOf } from "./tokens.ts";

interface NamedList {
  name: string;
  node: SgNode;
  line: number;
  endLine: number;
}

const known = new WeakMap<ParsedFile, NamedList[]>();

/** The list literals of a file that are given to a variable. */
export function namedListsOf(parsed: ParsedFile): NamedList[] {
  const found = known.get(parsed);
  if (found) return found;
  const lines = parsed.text.split("\n");
  const lists = outermostLists(parsed.root, parsed).flatMap((node) => {
    // A Go table's literal opens lines below its name, after the fields of its struct.
    const holder = node.parent();
    const line = lineOf(holder?.kind() === "composite_literal" ? holder : node);
    const name = BINDING.exec(lines[line - 1]?.slice(0, 500) ?? "")?.[1];
    return name ? [{ name, node, line, endLine: endLineOf(node) }] : [];
  });
  known.set(parsed, lists);
  return lists;
}

export interface CaseTable {
  rows: Tokens[];
  /** It is a literal with nothing in it, or is cut to nothing. A table that is computed has no rows either. */
  isEmpty: boolean;
  /** Only a slice or a selection of it is used. */
  isCut: boolean;
}

const SETS_UP = /^(set_?up|before|init)/i;
const SPREAD = /^(\*|\.\.\.)\w+$/;
const CUT = /\.(slice|filter|take|skip|limit|subList)\(|\[-?\d*(:|\.\.)-?\d*\]/;
const CUT_TO_NOTHING = /\.(slice\(0,0\)|(take|limit)\(0\)|filter\(\(\w*\)=>false\))|\[0?(:|\.\.)0\]/;

/** The cases that a test runs over: its tables, and the lists that its loops go through. */
export function tablesOf(test: ParsedTest, parsed: ParsedFile): CaseTable[] {
  const { language } = parsed;
  const loops = language.testDialect?.flow?.loops ?? {};
  const headers = (test.body ? findKinds(test.body, Object.keys(loops)) : []).flatMap(
    (loop) => loop.field(loops[kindOf(loop)] ?? "") ?? loop.namedChildren()[0] ?? [],
  );
  return [...(test.tables ?? []), ...headers].map((table) => {
    const text = table.text();
    if (text.startsWith("`")) {
      const rows = text
        .slice(1, -1)
        .trim()
        .split("\n")
        .map((row) => tokensOf(row, language.commentSyntax));
      return { rows, isEmpty: rows.length === 1, isCut: false };
    }
    const tokens = tokensOf(text, language.commentSyntax);
    const written = outermostLists(table, parsed);
    const lists = written.length > 0 ? written : listsNamedIn(tokens, test, parsed);
    const rowsOf = (list: SgNode): Tokens[] =>
      list
        .namedChildren()
        .map((row) => tokensOf(row.text(), language.commentSyntax))
        .filter((row) => row.length > 0);
    const rows = lists.flatMap(rowsOf).flatMap((row) => {
      const [spread] = SPREAD.test(row.join("")) ? listsNamedIn(row, test, parsed) : [];
      return spread ? rowsOf(spread) : [row];
    });
    const ending = tokens.slice(-20).join("");
    const isEmpty = (lists.length > 0 && rows.length === 0) || CUT_TO_NOTHING.test(ending);
    return { rows, isEmpty, isCut: CUT.test(ending) };
  });
}

function listsNamedIn(tokens: Tokens, test: ParsedTest, parsed: ParsedFile): SgNode[] {
  const isInScope = ({ node }: NamedList): boolean => {
    const owner = enclosing(node, ...parsed.language.kinds.functions).at(-1);
    if (!owner || (lineOf(owner) <= test.line && test.endLine <= endLineOf(owner))) return true;
    // A helper or a set-up may hand its list to the test. Another test may not.
    const name = nameOf(owner);
    return name !== "" && (SETS_UP.test(name) || test.node.text().includes(name));
  };
  return tokens.filter(isName).flatMap((name) => {
    const lists = namedListsOf(parsed).filter((list) => list.name === name && isInScope(list));
    return (lists.findLast((list) => list.line <= test.endLine) ?? lists[0])?.node ?? [];
  });
}

function outermostLists(scope: SgNode, { language }: ParsedFile): SgNode[] {
  let covered = -1;
  return findKinds(scope, language.testDialect?.flow?.lists ?? []).filter((list) => {
    const { start, end } = list.range();
    if (start.index < covered) return false;
    covered = end.index;
    return true;
  });
}
