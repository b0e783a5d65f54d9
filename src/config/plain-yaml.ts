import { parse } from "yaml";

/** What a YAML text holds, unchecked. Undefined if it is not YAML. */
export function parseYaml(text: string): unknown {
  try {
    return parse(withoutLoneReturns(text), { merge: true, logLevel: "error" });
  } catch {
    return undefined;
  }
}

/** A lone CR ends a line in YAML, but not for this parser, to which a first comment would hide the whole file. */
export function withoutLoneReturns(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}
