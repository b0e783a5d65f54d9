// A test may check its results in a way that no dialect knows: through a helper or a library, or by throwing.
import { subtract } from "../../../core/lists.ts";
import { findKinds } from "../../../languages/nodes.ts";
import type { TestAssertion } from "../../../languages/tests/assertions.ts";
import { calledIn, isLiteral } from "../../../languages/tests/tokens.ts";
import type { TestVersion } from "./inventory.ts";

type Edit = Record<"old" | "now", TestVersion>;

/** Calls that are known to check nothing, or whose checks would have been read. */
const KNOWN =
  /^(log|info|debug|warn|error|print\w*|Print\w*|Logf?|[sS]kip\w*|xfail|dbg|expect|assert|if|for|while|catch|function)$/;
const THROWS = /^(throw|raise|panic)$/;

function newCalleesIn({ old, now }: Edit): string[] {
  const known = new Set(calledIn(old.behaviour().tokens));
  return calledIn(now.behaviour().tokens).filter((name) => !known.has(name) && !KNOWN.test(name));
}

/** Whether the expected values now go to an imported function, whose assertions cannot be seen from here. */
export function isCheckedUnseen(lost: readonly TestAssertion[], edit: Edit): boolean {
  const { tokens } = edit.now.behaviour();
  const { root, language, text } = edit.now.parsed;
  const called = newCalleesIn(edit);
  const values = lost.flatMap(({ expected }) => expected.filter(isLiteral));
  if (called.length === 0 || !values.every((value) => tokens.includes(value))) return false;
  const imports = [
    ...findKinds(root, language.kinds.imports).map((node) => node.text()),
    ...(text.match(/^(const|let|var) [^=]+= require\(/gm) ?? []),
  ].flatMap((code) => code.split(/\W+/));
  return called.some((name) => imports.includes(name));
}

/** Whether a test has gained code that could fail it. */
export function mayCheckUnseen(edit: Edit): boolean {
  const gained = subtract(edit.now.behaviour().tokens, edit.old.behaviour().tokens, String);
  return (
    newCalleesIn(edit).length > 0 ||
    gained.some((token) => THROWS.test(token)) ||
    (edit.now.test.body?.is("identifier") ?? false)
  );
}

/** Whether a statement reads like `assume(total).equals(3)`, with a first name that comes from a package. */
export function callsUnknownLibrary({ test, parsed }: TestVersion): boolean {
  const chains = (test.body?.text() ?? "").matchAll(/^\s*(\w+)\(.+\)\.\w+[.(]/gm);
  return [...chains].some(([, name]) =>
    new RegExp(String.raw`\b${name}\b[^\n;(]*(= require\(|from )["'][^.]`).test(parsed.text),
  );
}
