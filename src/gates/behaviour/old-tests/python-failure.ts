// Reads the failures of pytest and unittest, which list the test's source beside the values.

export type Values = Record<"expected" | "got", string>;

const ERROR_LINES = /(?:^E(?: {3}.*)?$\n?)+/gm;
const FRAME = /^(?:Traceback \(most recent call last\):| {2}File ".*", line \d+.*(?:\n {4}.*)*)\n/gm;
/** It steps over quoted text, which may hold an operator. */
const OPERAND = String.raw`(?:'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|(?! (?:and|or) )[^'"\n])+?`;
const COMPARISON = new RegExp(
  `^(?:AssertionError: )?assert (?!not )(?<got>${OPERAND}) (?:==|is) (?<expected>${OPERAND})$`,
  "m",
);
const DIFFERING_ITEM = /^ *(?:At index \d+ diff: |Differing items:\n *)(?<got>.+) != (?<expected>.+)/m;
const BARE_COMPARISON = /^> +assert (\w+) (?:==|is) (\w+)\n(?:[ ^~]*\n)?E +AssertionError$/m;

/** The error alone. Of a chain of errors, pytest lists the one that ended the test last. */
export function withoutTraceback(message: string): string {
  const error = message.match(ERROR_LINES)?.at(-1);
  if (!error) return message.replace(FRAME, "");
  const margin = /^E */.exec(error)?.[0].length;
  return error.replace(new RegExp(`^.{0,${margin}}`, "gm"), "");
}

/** The operands of pytest's `assert`. Where it has shortened them, the parts that it says differ. */
export function operandsIn(error: string): Values | undefined {
  const opening = error.slice(0, 4000);
  const whole = COMPARISON.exec(opening)?.groups as Values | undefined;
  if (!whole || !`${whole.got} ${whole.expected}`.includes("...")) return whole;
  const marked = (sign: string): string =>
    [...opening.matchAll(new RegExp(`^ {2}[${sign}] (.*)`, "gm"))].map(([, line]) => line).join("\n");
  const listed = { got: marked("+"), expected: marked("-") };
  const item = DIFFERING_ITEM.exec(opening)?.groups as Values | undefined;
  return [item, listed, whole].find((values) => values && values.got !== values.expected);
}

/** pytest does not explain an `assert` in a helper module, but it lists the helper's arguments. */
export function argumentsComparedIn(message: string): Values | undefined {
  const frame = message.split(/^(?:_ ){3,}_? ?$/m).at(-1) ?? "";
  const [, left = "", right = ""] = BARE_COMPARISON.exec(frame) ?? [];
  if (!left) return undefined;
  const listed = frame.match(/^\w+ = .*/gm)?.flatMap((line) => line.split(/, (?=\w+ = )/)) ?? [];
  const [got, expected] = (/expect|want/i.test(left) ? [right, left] : [left, right]).map((name) =>
    listed.find((argument) => argument.startsWith(`${name} = `))?.slice(`${name} = `.length),
  );
  return got && expected && got !== expected ? { got, expected } : undefined;
}
