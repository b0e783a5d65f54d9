// Regular expressions. Each break loosens or tightens one part, and leaves the pattern valid.
import type { SgNode } from "@ast-grep/napi";
import { anyOf } from "../../../core/patterns.ts";
import { type NodeEdit, quoted } from "../edit.ts";
import { callOf } from "../expressions.ts";

const MOST_PER_PATTERN = 6;
const QUANTIFIER = /^([*+?]|\{\d+(,\d*)?\})[?+]?$/;
/** An escape, a class, the opening of a group, a quantifier, or else one character. */
const TOKEN = anyOf(
  /\\[pPu]\{[^}]*\}|\\./gs,
  /\[(?:\\.|[^\]\\])*\]/gs,
  /\(\??/gs,
  /(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|./gs,
);

interface Pattern {
  node: SgNode;
  tokens: readonly string[];
}

/** What to put in a token's place, and the test that is missing if none notices. */
type Break = (pattern: Pattern, at: number) => [token: string, missingTest: string] | undefined;

export function patterns(node: SgNode): NodeEdit[] {
  if (node.kind() !== "regex") return [];
  const [, body, flags] = /^\/(.+)\/([a-z]*)$/.exec(node.text()) ?? [];
  // Ruby's interpolation and free spacing, and JavaScript's nested classes, are not read.
  if (!body || body.includes("#{") || /[vx]/.test(flags ?? "")) return [];
  const tokens = [...body.matchAll(TOKEN)].map(([token]) => token);
  return [withoutAnchor, withoutQuantifier, oppositeClass]
    .flatMap((change: Break) =>
      tokens.flatMap((_, at): NodeEdit[] => {
        const [token, missingTest] = change({ node, tokens }, at) ?? [];
        const broken = tokens.with(at, token ?? "").join("");
        if (!missingTest || !broken) return [];
        return [{ operator: "change-pattern", node, replacement: `/${broken}/${flags}`, missingTest }];
      }),
    )
    .slice(0, MOST_PER_PATTERN);
}

const withoutAnchor: Break = ({ tokens }, at) => {
  const [before, after] = [tokens.slice(0, at).join(""), tokens.slice(at + 1).join("")];
  // `.*` reaches the edge by itself, and a pattern that may be empty matches at the start anyway.
  if (tokens[at] === "$" && !/(?<!\\)\.[*+]\)*$/.test(before))
    return ["", "No test has an input that goes on after the match."];
  const mayBeEmpty = tokens.length === 3 && after.endsWith("*");
  if (tokens[at] === "^" && !/^\(*\.[*+]/.test(after) && !mayBeEmpty)
    return ["", "No test has an input that matches only later on."];
  return undefined;
};

const withoutQuantifier: Break = ({ node, tokens }, at) => {
  const [atom = "", quantifier = "", next = "|"] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (!QUANTIFIER.test(quantifier) || /^\{1(,1)?\}/.test(quantifier)) return undefined;
  const isAtEdge = next === "|" || (tokens[at - 2] ?? "|") === "|";
  if (quantifier.startsWith("+") && isAtEdge && !usesWholeMatch(node)) return undefined;
  const part = atom === ")" ? "the group" : quoted(atom);
  return ["", `No test needs ${part} to match other than exactly once, as \`${quantifier}\` allows.`];
};

/** A class with a quantifier has a subtler break of its own. */
const oppositeClass: Break = ({ tokens }, at) => {
  const token = tokens[at] ?? "";
  if (QUANTIFIER.test(tokens[at + 1] ?? "")) return undefined;
  const missingTest = `No test depends on what ${quoted(token)} matches.`;
  if (/^\\[dsw]$/.test(token)) return [token.toUpperCase(), missingTest];
  if (/^\\[DSW]$/.test(token)) return [token.toLowerCase(), missingTest];
  if (!/^\[\^?[^^\]]/.test(token)) return undefined;
  return [token.startsWith("[^") ? `[${token.slice(2)}` : `[^${token.slice(1)}`, missingTest];
};

/** Otherwise `a+` at the edge of a pattern may well do no more than `a`. */
function usesWholeMatch(pattern: SgNode): boolean {
  const { name = "", args = [] } = callOf(pattern.parent()?.parent()) ?? {};
  return name === "split" || (/^replace(All)?$/.test(name) && (args[1]?.text().length ?? 0) > 2);
}
