import type { Constants } from "../../core/behaviour/edit.ts";

const LITERAL =
  /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`([^`\n]*)`|(?<=[=(,:!&|?>] ?|return |^\s*)\/((?:[^/\\\n]|\\.)+)\//gm;
const NUMBER = /(?<![\w.])(0x[\da-f]+|\d[\d_]*(\.\d+)?(e[+-]?\d+)?)/gi;
const ESCAPES: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  s: " ",
  d: "7",
  w: "w",
  b: "",
  "0": "\0",
};
const LONGEST = 30;
const READS_CHARACTER_CODES = /char_?code|code_?point|\bord\(|\bCHAR_/i;

/** The numbers and strings that some code holds. A pattern or a long text gives its words and signs one by one. */
export function constantsIn(code: string): Constants {
  const numbers = Array.from(code.matchAll(NUMBER), ([text]) => Number(text.replaceAll("_", "")));
  const strings = [...code.matchAll(LITERAL)].flatMap((match) => {
    const text = withoutEscapes(match.slice(1).join(""));
    const isSentence = /\w+ \w+ \w/.test(text);
    const isPattern = (match[4] === undefined ? /\[\^|\(\?|[\])][*+]/ : /[\^$*+?|[(]/).test(text);
    return isSentence ? [] : [...(isPattern ? [] : [text]), ...(text.match(/[\p{L}\d]+|[^\p{L}\d]/gu) ?? [])];
  });
  const codes = READS_CHARACTER_CODES.test(code) ? numbers.filter((one) => one >= 9 && one <= 0xffff) : [];
  strings.push(...codes.map((one) => String.fromCharCode(one)));
  return {
    numbers: [...new Set(numbers)].filter(Number.isFinite),
    strings: [...new Set(strings)].filter((text) => text !== "" && text.length <= LONGEST),
  };
}

/** Those that only one of two versions has or, where there are none, those of both. */
export function constantsBetween(before: string, after: string): Constants {
  const [old, now] = [constantsIn(before), constantsIn(after)];
  const pick = <T>(one: readonly T[], other: readonly T[]): T[] => {
    const all = [...new Set([...one, ...other])];
    const changed = all.filter((item) => one.includes(item) !== other.includes(item));
    return changed.length > 0 ? changed : all;
  };
  return { numbers: pick(old.numbers, now.numbers), strings: pick(old.strings, now.strings) };
}

function withoutEscapes(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/gi, (_, long, short, other: string = "") =>
    (long ?? short) ? String.fromCharCode(Number.parseInt(long ?? short, 16)) : (ESCAPES[other] ?? other),
  );
}
