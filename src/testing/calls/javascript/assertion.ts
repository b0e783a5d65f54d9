import type { Outcome, Value } from "../../../core/behaviour/value.ts";
import { renderApart } from "./render.ts";

/** How one library asserts. `error` is the source of an error's message, or of its class. */
interface Style {
  /** Finds it in a test file. The group is the object that holds its assertions. */
  sign: RegExp;
  equals(holder: string, actual: string, expected: string, isDeep: boolean): string;
  throws(holder: string, call: string, pattern: string): string;
  rejects?(holder: string, call: string, pattern: string): string;
}

const throwing = (holder: string, call: string, pattern: string): string =>
  `${holder}.throws(() => ${call}, ${pattern});`;

const methods =
  (same: string, deep: string): Style["equals"] =>
  (holder, actual, expected, isDeep) =>
    `${holder}.${isDeep ? deep : same}(${actual}, ${expected});`;

const NODE_ASSERT: Style = {
  sign: /\b((?:t\.)?assert)\b/,
  equals: methods("strictEqual", "deepStrictEqual"),
  throws: throwing,
  rejects: (holder, call, pattern) => `await ${holder}.rejects(${call}, ${pattern});`,
};

/** The first whose sign is found is used. */
const STYLES: readonly Style[] = [
  {
    // Chai
    sign: /\b(expect)\(.*\)\s*\.to\./,
    equals: (_, actual, expected, isDeep) =>
      `expect(${actual}).to.${isDeep ? "deep." : ""}equal(${expected});`,
    throws: (_, call, pattern) => `expect(() => ${call}).to.throw(${pattern});`,
  },
  {
    // Jest and Vitest
    sign: /\b(expect)\(/,
    equals: (_, actual, expected, isDeep) =>
      `expect(${actual}).${isDeep ? "toStrictEqual" : "toBe"}(${expected});`,
    throws: (_, call, pattern) => `expect(() => ${call}).toThrow(${pattern});`,
    rejects: (_, call, pattern) => `await expect(${call}).rejects.toThrow(${pattern});`,
  },
  {
    sign: /["']ava["'][\s\S]*?\b(t)\./,
    equals: methods("is", "deepEqual"),
    throws: (holder, call, pattern) => throwing(holder, call, `{ message: ${pattern} }`),
    rejects: (holder, call, pattern) => `await ${holder}.throwsAsync(${call}, { message: ${pattern} });`,
  },
  { sign: /\b(assert)\b.*["']uvu\/assert["']/, equals: methods("is", "equal"), throws: throwing },
  { sign: /["']tap["'][\s\S]*?\b(t)\./, equals: methods("equal", "strictSame"), throws: throwing },
  {
    sign: /["']tape["'][\s\S]*?\b(\w+)\.(?:equals?|deepEqual)\(/,
    equals: methods("equal", "deepEqual"),
    throws: throwing,
  },
  {
    sign: /["'](?:node:)?assert\/strict["'][\s\S]*?\b(assert)\./,
    equals: methods("equal", "deepEqual"),
    throws: throwing,
    rejects: NODE_ASSERT.rejects,
  },
  NODE_ASSERT,
];

export function assertion(call: Value, outcome: Outcome, testText: string): string | undefined {
  if (outcome.kind === "skipped" || outcome.usedChance) return undefined;
  const style = STYLES.find(({ sign }) => sign.test(testText)) ?? NODE_ASSERT;
  const holder = style.sign.exec(testText)?.[1] ?? "assert";
  const { setUp, expression } = renderApart(call);
  const { kind, text, isLiteral, isAwaited } = outcome;
  let statement: string | undefined;
  if (kind === "threw") {
    const message = /^\w+: (.+)/.exec(text)?.[1] ?? "";
    const pattern = String(new RegExp(message.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")));
    statement = (isAwaited ? style.rejects : style.throws)?.(holder, expression, pattern);
  } else if (isLiteral) {
    const isDeep = /^([[{/]|new |Buffer|Object)/.test(text);
    statement = style.equals(holder, isAwaited ? `await ${expression}` : expression, text, isDeep);
  }
  return statement && [...setUp, statement].join(" ");
}
