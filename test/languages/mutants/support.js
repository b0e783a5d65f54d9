import { mutantsOf } from "../../../src/languages/mutants/index.ts";
import { parse } from "../../../src/languages/parse.ts";

export const parsed = (path, text) => parse({ path, text, blob: path, kind: "text" });

/** The mutants of some lines of a text, or of all. */
export function mutantsIn(path, text, lines = text.split("\n").map((_, index) => index + 1)) {
  return mutantsOf(parsed(path, text), path, new Set(lines));
}
