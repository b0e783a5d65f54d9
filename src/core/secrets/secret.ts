/** A value as it stands in a text, from offset `start`. */
export interface Place {
  value: string;
  start: number;
}

export interface Secret extends Place {
  rule: "token" | "private-key" | "url-password" | "jwt" | "password";
  /** What to call it: "a GitHub token". */
  label: string;
  /** False for what a test or a manual may well have made up. */
  isCertain: boolean;
}

/** A value, and the name that a text gives it. */
export interface Pair extends Place {
  name: string;
}

/** The value of a match is the first group that took part, or else all of it. */
export function placeOf(match: RegExpExecArray): Place {
  const value = match.slice(1).find(Boolean) ?? match[0];
  return { value, start: match.index + match[0].lastIndexOf(value) };
}

/** The match of a sticky pattern at an offset. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export function textBefore(text: string, offset: number, length: number): string {
  return text.slice(Math.max(0, offset - length), offset);
}

export function asPassword({ value, start }: Place): Secret {
  return { rule: "password", label: "a password or key", value, start, isCertain: false };
}
