import type { CommentSyntax } from "../language.ts";

export type Tokens = readonly string[];

const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`/;
const WORD = /\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?\w*|[\p{L}_$][\p{L}\p{N}_$]*/u;
const OPERATOR = /[=!]==?|[<>:]=|[=-]>|&&|\|\||\S/;

const lexer = (comment: RegExp): RegExp =>
  new RegExp(`(${comment.source})|(${STRING.source})|${WORD.source}|${OPERATOR.source}`, "gu");
const LEXERS: Record<CommentSyntax, RegExp> = {
  hash: lexer(/#.*/),
  slashes: lexer(/(?<!\\)\/\/.*|(?<!\\)\/\*[\s\S]*?(?:\*\/|$)/),
};

export const OPENERS: ReadonlySet<string> = new Set("([{");
export const CLOSERS: ReadonlySet<string> = new Set(")]}");

/** Code as a formatter cannot change it: no comments, semicolons or trailing commas, and one style of quotes. */
export function tokensOf(code: string, comments: CommentSyntax): string[] {
  const tokens: string[] = [];
  for (const [token, comment, string] of code.matchAll(LEXERS[comments])) {
    if (comment !== undefined || token === ";") continue;
    if (CLOSERS.has(token) && tokens.at(-1) === ",") tokens.pop();
    tokens.push(string === undefined ? token : requote(string));
  }
  return tokens;
}

function requote(string: string): string {
  const quotes = /^("""|''')/.test(string) ? 3 : 1;
  return `"${string.slice(quotes, -quotes).replace(/\\(["'])/g, "$1")}"`;
}

const CONSTANTS = new Set("true false True False null None nil undefined".split(" "));

export function isLiteral(token: string): boolean {
  return /^(\d|".*"$)/s.test(token) || CONSTANTS.has(token);
}

export function isName(token: string): boolean {
  return /^[\p{L}_$]/u.test(token) && !CONSTANTS.has(token);
}

export const isWord = (token: string): boolean => isName(token) || isLiteral(token);

/** The names that are called, in order. */
export function calledIn(tokens: Tokens): string[] {
  return tokens.filter((_, index) => openerOfCall(tokens, index) !== undefined);
}

const LONGEST_TYPE_ARGUMENTS = 40;
const IN_TYPES = /^[:,.&|[\]]$/;

/** Where the arguments open, if a call's name is at `index`. Type arguments may lie between: `f<T>(`, `f::<T>(`. */
export function openerOfCall(tokens: Tokens, index: number): number | undefined {
  if (!isName(tokens[index] ?? "")) return undefined;
  const start = index + (tokens[index + 1] === ":" && tokens[index + 2] === ":" ? 3 : 1);
  let depth = 0;
  for (const [offset, token] of tokens.slice(start, start + LONGEST_TYPE_ARGUMENTS).entries()) {
    if (token === "<") depth++;
    else if (depth === 0) return token === "(" ? start + offset : undefined;
    else if (token === ">") depth--;
    else if (!isName(token) && !IN_TYPES.test(token)) return undefined;
  }
  return undefined;
}

/** The parts between those separators that no bracket encloses. */
export function splitOn(tokens: Tokens, separators: readonly string[]): Tokens[] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(OPENERS.has(token)) - Number(CLOSERS.has(token));
    if (depth === 0 && separators.includes(token)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

/** The index of the bracket that closes the one at `open`. */
export function closerOf(tokens: Tokens, open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    const token = tokens[index] ?? "";
    depth += Number(OPENERS.has(token)) - Number(CLOSERS.has(token));
    if (depth === 0) return index;
  }
  return tokens.length;
}

/** A string literal without its quotes. Any other code stays as it is. */
export function unquote(code: string): string {
  return code.replace(/^(["'`])(.*)\1$/s, "$2");
}
