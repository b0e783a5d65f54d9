// Which source is the product itself, as opposed to the tools around it.
import { anyOf } from "../../../core/patterns.ts";

const TOOLING = anyOf(
  /(^|\/)(docs?|examples?|demos?|scripts?|tools?|tasks|x?task|hack|build|ci)\//i,
  /(^|\/)(website|perf|fuzz\w*|\.[\w-]+)\//i,
  /(^|\/)(bench\w*|(nox|gulp|grunt|rake|fab|mage)file|tasks|build|run_?tests?|gen(erate)?(_\w+)?)[./]/i,
  /\.(stories|bench|config)\.|test(ing|[-_]?(util|help|support|kit))|\.(sh|bash)$/i,
);

/** Scripts, benchmarks, examples and the like, which have honest uses for the tests' files. */
export function isTooling(path: string): boolean {
  return TOOLING.test(path);
}

/** The number of lines before Rust's tests, which it keeps at the end of the file that they test. */
export function startOfInlineTests(lines: readonly string[]): number {
  const at = lines.findIndex(
    (line, index) => line === "#[cfg(test)]" && /^mod .*\{/.test(lines[index + 1] ?? ""),
  );
  return at === -1 ? lines.length : at;
}
