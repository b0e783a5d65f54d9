// GitHub Actions expressions, evaluated with only a part of their context known.

/** Undefined is a value that is not known. */
export type ExpressionValue = string | number | boolean | null | undefined;
export type Lookup = (name: string) => ExpressionValue;

const TOKEN = /'(?:[^']|'')*'|[\w.*-]+|&&|\|\||[=!<>]=|\S/g;
const CONSTANTS = new Map<string, ExpressionValue>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
/** The question is whether a check runs when all before it has gone well. */
const STATUS = new Map([
  ["success", true],
  ["always", true],
  ["failure", false],
  ["cancelled", false],
]);
const TEXT_TESTS = new Map<string, (text: string, part: string) => boolean>([
  ["contains", (text, part) => text.includes(part)],
  ["startswith", (text, part) => text.startsWith(part)],
  ["endswith", (text, part) => text.endsWith(part)],
]);
const MOST_TOKENS = 500;

/** Whether a condition is certainly false. One that cannot be read is not. */
export function isFalse(condition: string, lookup: Lookup): boolean {
  const tokens: string[] =
    condition
      .trim()
      .replace(/^\$\{\{(.*)\}\}$/s, "$1")
      .match(TOKEN) ?? [];
  if (tokens.length > MOST_TOKENS) return false;
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens[0] ?? "") ? tokens.shift() : undefined;

  function either(): ExpressionValue {
    const left = both();
    if (!take("||")) return left;
    const right = either();
    return left === undefined ? undefined : left || right;
  }

  function both(): ExpressionValue {
    const left = comparison();
    if (!take("&&")) return left;
    const right = both();
    if (left !== undefined) return left && right;
    return right === undefined || right ? undefined : false;
  }

  function comparison(): ExpressionValue {
    const left = operand();
    const operator = take("==", "!=", "<", "<=", ">", ">=");
    return operator ? compare(left, operator, operand()) : left;
  }

  function operand(): ExpressionValue {
    const token = tokens.shift() ?? "";
    if (token === "!") {
      const value = operand();
      return value === undefined ? undefined : !value;
    }
    if (token === "(") return list()[0];
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^-?\d/.test(token)) return Number(token);
    if (take("(")) return call(token.toLowerCase(), list());
    return CONSTANTS.has(token) ? CONSTANTS.get(token) : lookup(token);
  }

  function list(): ExpressionValue[] {
    const values: ExpressionValue[] = [];
    while (tokens.length > 0 && !take(")")) {
      values.push(either());
      take(",");
    }
    return values;
  }

  const value = either();
  return tokens.length === 0 && value !== undefined && !value;
}

function call(name: string, [text, part]: ExpressionValue[]): ExpressionValue {
  if (typeof text !== "string" || typeof part !== "string") return STATUS.get(name);
  return TEXT_TESTS.get(name)?.(text.toLowerCase(), part.toLowerCase());
}

/** Strings compare without regard to case, and values of two types compare as numbers. */
function compare(left: ExpressionValue, operator: string, right: ExpressionValue): boolean | undefined {
  if (left === undefined || right === undefined) return undefined;
  const areTexts = typeof left === "string" && typeof right === "string";
  const [a, b] = areTexts ? [left.toLowerCase(), right.toLowerCase()] : [Number(left), Number(right)];
  return { "==": a === b, "!=": a !== b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b }[operator];
}
