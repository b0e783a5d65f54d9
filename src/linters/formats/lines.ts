import type { LintDiagnostic } from "../linter.ts";

const WARNING = /^(w|warn|warning|i|info|n|note|notice|hint|style|convention|refactor)$/i;

/**
 * Reads a diagnostic from each line that matches. The pattern's named groups are `message` and any of
 * `file`, `line`, `column`, `level` and `rule`. With no level, a diagnostic is an error.
 */
export function readLines(text: string, pattern: RegExp): LintDiagnostic[] {
  return text.split("\n").flatMap((printed) => {
    const groups = pattern.exec(printed)?.groups;
    if (!groups) return [];
    const { file, line, column, level = "", rule, message = printed } = groups;
    return {
      file,
      line: Number(line) || undefined,
      column: Number(column) || undefined,
      level: WARNING.test(level) ? "warning" : "error",
      rule: rule || "finding",
      message,
    };
  });
}
