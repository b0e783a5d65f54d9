// Texts that a regular expression matches. A fix to a pattern shows on texts that small edits seldom reach.
import { runInNewContext } from "node:vm";

/** A JavaScript literal, a raw string in Python, Go or Rust, or the string that a compiling function is given. */
const PATTERN =
  /(?<=(?:[=(,:!&|[]|^|return) *)\/((?:\[(?:[^\]\\\n]|\\.)*\]|[^/\\\n[]|\\.)+)\/|\br"([^"\n]+)"|\br'([^'\n]+)'|Compile\(`([^`]+)`/gm;
const LOOKAROUND = /\(\?<?[=!](?:[^()\\]|\\.|\([^()]*\))*\)/g;
const MOST_PATTERNS = 6;
const EXAMPLES_OF_EACH = 40;
/** The generator draws for ever on a class that has no printable ASCII character, such as `[^ -~]`. */
const PATIENCE_MS = 300;

/** Examples of the patterns that only one of two versions of some code has. */
export async function examplesBetween(before: string, after: string): Promise<string[]> {
  const [old, now] = [patternsIn(before), patternsIn(after)];
  const changed = [...old, ...now].filter((pattern) => old.includes(pattern) !== now.includes(pattern));
  if (changed.length === 0) return [];
  const { sample, stringMatching } = await import("fast-check");
  const examples = changed.slice(0, MOST_PATTERNS).flatMap((pattern) => {
    try {
      const matching = stringMatching(new RegExp(`^(?:${loosened(pattern)})$`), { size: "xsmall" });
      const draw = (): string[] => sample(matching, { seed: 1, numRuns: EXAMPLES_OF_EACH });
      return runInNewContext("draw()", { draw }, { timeout: PATIENCE_MS }) as string[];
    } catch {
      // It is in another dialect, is only a piece of a pattern, or took too long.
      return [];
    }
  });
  return [...new Set(examples)];
}

function patternsIn(code: string): string[] {
  const all = Array.from(code.matchAll(PATTERN), (match) => match.slice(1).join(""));
  return [...new Set(all)].filter((pattern) => /[[|*+?{]/.test(pattern));
}

/** The pattern without anchors and other assertions, which only rule texts out. */
function loosened(pattern: string): string {
  return pattern
    .replace(LOOKAROUND, "")
    .replace(/\(\?P?<\w+>/g, "(")
    .replace(/\(\?[a-z]+\)/g, "")
    .replace(/\\.|\[(?:[^\]\\]|\\.)*\]|[$^]/g, (token) => (/^(\\[bBAZz]|[$^])$/.test(token) ? "" : token));
}
