import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../core/lists.ts";
import type { Language } from "../language.ts";
import { lineOf } from "../nodes.ts";
import { isConstant } from "./conditions.ts";
import { CLOSERS, OPENERS, splitOn, type Tokens, tokensOf } from "./tokens.ts";

/** The name that a line gives a value to, and the rest of the line. */
export const BINDING = /^\s*(?:if )?(?:[\w<>[\]]+ +){0,4}?(\w+) *(?::[^=\n]{1,80})?:?=(?![=>]) *(.*)$/;

export interface LocalVariable {
  value: Tokens;
  line: number;
}

/** The variables of a scope that are given a value once, on one line. */
export function localsOf(scope: SgNode, language: Language): Map<string, LocalVariable> {
  const text = scope.text();
  const tokens = tokensOf(text, language.commentSyntax);
  const uses = groupBy(tokens.keys(), (index) => tokens[index]);
  const first = lineOf(scope);
  const locals = new Map<string, LocalVariable>();
  for (const [offset, line] of text.split("\n").entries()) {
    const [, name, rest = ""] = BINDING.exec(line.slice(0, 500)) ?? [];
    if (name === undefined) continue;
    const value = tokensOf(rest.split(/;\s/)[0] ?? "", language.commentSyntax);
    const places = uses.get(name) ?? [];
    const writes = places.filter((index) => /^:?=$/.test(tokens[index + 1] ?? ""));
    // Whatever else touches a constant may change it: `calls += 1`, `seen.push(x)`.
    const mayChange = (isConstant(value) || value.length === 2) && places.length > 2;
    if (writes.length <= 1 && !mayChange && isWhole(value)) locals.set(name, { value, line: first + offset });
  }
  return language.id === "go" ? new Map([...pairedLocals(text, first), ...locals]) : locals;
}

/** Go's `got, want := f(), 1` and `got, err := f()`, for the names that nothing else binds. */
function pairedLocals(text: string, first: number): [string, LocalVariable][] {
  const bindings = text.split("\n").flatMap((line, offset): [string, LocalVariable][] => {
    const [, names = "", rest = ""] = /^\s*(?:if )?(\w+(?:, \w+)*) :?= (.*)$/.exec(line.slice(0, 500)) ?? [];
    const values = splitOn(tokensOf(rest.split(/;\s/)[0] ?? "", "slashes"), [","]);
    return names
      .split(", ")
      .map((name, index) => [name, { value: values[index] ?? [], line: first + offset }]);
  });
  return [...groupBy(bindings, ([name]) => name).values()]
    .flatMap((same) => (same.length === 1 ? same : []))
    .filter(
      ([name, { value }]) =>
        isWhole(value) && (!isConstant(value) || /^(want|exp)/.test(name)) && value.length !== 2,
    );
}

function isWhole(value: Tokens): boolean {
  const depth = value.reduce(
    (sum, token) => sum + Number(OPENERS.has(token)) - Number(CLOSERS.has(token)),
    0,
  );
  return value.length > 0 && depth === 0 && value.at(-1) !== ",";
}
