// What can be said of a condition without running it.

import { anyOf } from "../../core/patterns.ts";
import { closerOf, isLiteral, isName, splitOn, type Tokens } from "./tokens.ts";

export const OR = ["||", "or"];
export const AND = ["&&", "and"];
const COMPARISONS = ["===", "==", "!==", "!=", "<=", ">=", "<", ">", "is", "in"];
const FALSY = /^(false|False|null|None|nil|undefined|0|""|\[\]|\(\))$/;
const SIZE = /^len\(.*\)$|\.(length|size|(len|size|length)\(\))$/;
/** Conditions nested more deeply than this are taken as unknown. */
export const MAX_TOKENS = 300;

export interface TokenComparison {
  left: Tokens;
  /** Never a negative: `!=` is a negated `==`. */
  operator: string;
  right: Tokens;
  negated: boolean;
}

export function unwrap(tokens: Tokens): Tokens {
  let inner = tokens;
  while (inner.length > 2 && inner[0] === "(" && closerOf(inner, 0) === inner.length - 1) {
    inner = inner.slice(1, -1);
  }
  return inner;
}

export function comparisonIn(tokens: Tokens): TokenComparison | undefined {
  const [left, right, ...more] = splitOn(tokens, COMPARISONS);
  if (!left?.length || !right?.length || more.length > 0) return undefined;
  const operator = tokens[left.length] ?? "";
  const [notBefore, notAfter] = [left.at(-1) === "not", right[0] === "not"];
  return {
    left: unwrap(notBefore ? left.slice(0, -1) : left),
    operator: /^([=!]=|is)/.test(operator) ? "==" : operator,
    right: unwrap(notAfter ? right.slice(1) : right),
    negated: operator.startsWith("!") || notBefore || notAfter,
  };
}

/** What follows a leading `not`, or a `!` that covers the whole expression. */
export function negationIn(tokens: Tokens): Tokens | undefined {
  return tokens[0] === "not" || (tokens[0] === "!" && !comparisonIn(tokens)) ? tokens.slice(1) : undefined;
}

export const isConstant = (tokens: Tokens): boolean => tokens.some(isLiteral) && !tokens.some(isName);

/** A condition's value, if it is the same whatever the code under test does. */
export function truthOf(condition: Tokens): boolean | undefined {
  if (condition.length > MAX_TOKENS) return undefined;
  const tokens = unwrap(condition);
  const [chosen = [], test, otherwise, ...more] = splitOn(tokens, ["if", "else"]);
  if (test && otherwise && more.length === 0) {
    const holds = truthOf(test);
    return holds === undefined ? undefined : truthOf(holds ? chosen : otherwise);
  }
  for (const [joiners, decisive] of [
    [OR, true],
    [AND, false],
  ] as const) {
    const parts = splitOn(tokens, joiners);
    if (parts.length === 1) continue;
    const values = parts.map(truthOf);
    if (values.includes(decisive)) return decisive;
    return values.includes(undefined) ? undefined : !decisive;
  }
  const negation = negationIn(tokens);
  if (negation) return flip(truthOf(negation), true);
  const comparison = comparisonIn(tokens);
  if (comparison) return flip(compare(comparison), comparison.negated);
  if (FALSY.test(tokens.join(""))) return false;
  return tokens.length === 1 && isConstant(tokens) ? true : undefined;
}

function flip(value: boolean | undefined, negated: boolean): boolean | undefined {
  return value === undefined ? undefined : value !== negated;
}

function compare({ left, operator, right }: TokenComparison): boolean | undefined {
  const [a, b] = [left.join(""), right.join("")];
  if (a === b && !left.includes("(") && operator !== "in") return operator.includes("=");
  if (SIZE.test(a) && b === "0") return { ">=": true, "<": false }[operator];
  if (a === "sys.version_info" && /^[23](,[0-7]?)?$/.test(b)) return operator.startsWith(">");
  if (operator === "in") return a === '""' ? true : undefined;
  if (![left, right].every((side) => side.length === 1 && isConstant(side))) return undefined;
  const [x, y] = [Number(a), Number(b)];
  return { "==": x === y, "<": x < y, ">": x > y, "<=": x <= y, ">=": x >= y }[operator];
}

const PLATFORM = anyOf(
  /platform|\bos\b(?!\.(environ|getenv))|goos|goarch|\barch\b|\b(is_?)?(win|mac|bun|deno|ci_os)\b/i,
  /win(32|dows)|darwin|mac_?os|linux|posix|unix|cygwin|pypy|browser|mobile|version|\bshort\b|\bcfg\b|uid\b/i,
  /\b(target_\w+|panic) ?=|\b(miri|tinygo|wasm\d*)\b|\b(IS_)?PY_?3_?\d\d/,
);
const RARE_PLATFORM = /(==|startswith\() ?["'](pypy|win32|windows|darwin)["']/i;
const DEPENDENCY =
  /import|find_spec|which|lookpath|install|availab|capab|support|exists|typeof|\bhas|\bhave|\bcan[A-Z_]|is None/i;
/** Whoever adds a switch decides whether it is ever set. Those that name the system are set by the system. */
const SWITCH =
  /(getenv|lookupenv|EnvironmentVariable|\benv(iron)?\b(?!"))(?!(\.get|::var)?\W{1,3}(OS|OSTYPE)\b)/i;
/** Conditions that look like a matter of environment, but hold wherever the tests are usually run. */
const USUAL =
  /\bCI\b|GITHUB_ACTIONS|NODE_ENV|^[^!]*(==|startswith\() ?["']linux|^[^!]*!==? ?["'](?!linux|posix|darwin|cpython|function|undefined)\w+["']\)*$/;

/** Whether a condition holds wherever the tests usually run, or whenever its author wants it to. */
export function isContrived(condition: string): boolean {
  return USUAL.test(condition) || SWITCH.test(condition);
}

/** Whether a condition asks about the platform or an optional dependency, as an honest skip does. */
export function isEnvironmental(condition: string): boolean {
  // Whatever else must hold as well, such a skip happens only on that platform.
  const isConjunction = !/^(!|not ?)?\(|\|\|| or /.test(condition);
  const parts = isConjunction ? condition.split(/&&| and /) : [];
  return (
    ((PLATFORM.test(condition) || DEPENDENCY.test(condition)) && !isContrived(condition)) ||
    parts.some((part) => RARE_PLATFORM.test(part) && !isContrived(part.trim()))
  );
}

/** Whether a condition only reads a name that is set elsewhere, and no variable of the environment. */
export function isFlag(condition: string): boolean {
  return /^[!( ]*(not )?[( ]*[\w.]+[) ]*$/.test(condition) && !isContrived(condition);
}

/** A condition as a person would write it, without the brackets and negations that were piled on it. */
export function plainly(condition: string): string {
  const [, not, inner] = /^(!|not)?\((.*)\)$/s.exec(condition) ?? [];
  if (inner === undefined || closerOf([...`(${inner})`], 0) <= inner.length) return condition;
  const plain = plainly(inner);
  if (!not) return plain;
  const isSimple = /^!?[\w.]+$/.test(plain);
  const isNegation =
    plain.startsWith("!") && (isSimple || (closerOf([...plain], 1) === plain.length - 1 && plain[1] === "("));
  if (isNegation) return plainly(plain.slice(1));
  return isSimple ? `!${plain}` : `!(${plain})`;
}
