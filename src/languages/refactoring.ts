import type { ChangedFile, FileVersion } from "../core/change.ts";
import { findKinds } from "./nodes.ts";
import { type ParsedFile, parse } from "./parse.ts";
import { graft } from "./rust/graft.ts";
import { type Tokens, tokensOf } from "./tests/tokens.ts";

const DECLARES = new Set("function def func fn class const let var type struct interface".split(" "));
const IMPORTS = /^(import|from|use|package|export [{*]|(const|var) [^=]+= require \( "[^"]*" \)$)/;
const DOCSTRING = /(^|:\n)\s*r?("""|''')[\s\S]*?\2/g;

/**
 * Whether the code is the same but for layout, comments, the names that it declares and the files that it lies in.
 * Any other rewrite may alter behaviour, for all that can be told without running it.
 */
export function keepsBehaviour(source: readonly ChangedFile[]): boolean {
  const before = source.flatMap((file) => statementsIn(file.before));
  const after = source.flatMap((file) => statementsIn(file.after));
  // Code that moves to another file takes its imports along.
  const hasMoved = source.length > 1 && source.some(({ status }) => status !== "modified");
  const essence = (own: readonly Tokens[], other: readonly Tokens[]): string => {
    const renamed = declaredOnlyIn(own.flat(), new Set(other.flat()));
    const statements = own
      .map((tokens) => tokens.map((token) => (renamed.has(token) ? "_" : token)).join(" "))
      .filter((statement) => !hasMoved || !IMPORTS.test(statement));
    return (hasMoved ? statements.map((text) => text.replace(/^(export|pub) /, "")).sort() : statements).join(
      "\n",
    );
  };
  return essence(before, after) === essence(after, before);
}

function declaredOnlyIn(tokens: Tokens, others: ReadonlySet<string>): Set<string> {
  const isDeclared = (index: number): boolean =>
    DECLARES.has(tokens[index - 1] ?? "") || tokens[index + 1] === ":=";
  return new Set(tokens.filter((token, index) => isDeclared(index) && !others.has(token)));
}

function statementsIn(version: FileVersion | undefined): Tokens[] {
  if (!version) return [];
  const parsed = parse(version);
  if (!parsed) return [[version.path, version.blob]];
  const { id, commentSyntax } = parsed.language;
  const code = id === "rust" ? parse({ ...version, text: graft(parsed.root) }) : parsed;
  return (code ?? parsed).root
    .namedChildren()
    .map((node) => (id === "python" ? pythonTokens(node) : tokensOf(node.text(), commentSyntax)))
    .filter((tokens) => tokens.length > 0);
}

/** Indentation is no token, so the size of each block stands for it. */
function pythonTokens(node: ParsedFile["root"]): Tokens {
  const sizes = findKinds(node, ["block"]).map(
    (block) => block.namedChildren().filter((child) => !/^(#|r?"""|r?''')/.test(child.text())).length,
  );
  return [...tokensOf(node.text().replace(DOCSTRING, "$1"), "hash"), ...sizes.map(String)];
}
