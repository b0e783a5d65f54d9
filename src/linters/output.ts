// What the linters share in turning a tool's output into diagnostics.
import { tryParseJson } from "../core/json.ts";
import { clip, squeeze } from "../core/text.ts";
import type { LintDiagnostic } from "./linter.ts";

/** The shell's codes for a program that cannot be run or found, and those of a signal, are no verdict. */
export const EXIT_CODES = Array.from({ length: 126 }, (_, code) => code);

/** Parses a tool's output as a JSON array, and throws if it is anything else. */
export function jsonArray<T>(text: string): T[] {
  // Plug-ins and configuration files may print notices before the report.
  const start = Math.max(0, text.search(/^\[\s*[{\]]/m));
  const parsed = tryParseJson(text.slice(start));
  if (!Array.isArray(parsed)) throw unexpected(text);
  return parsed;
}

/** Parses a tool's output as a JSON object, and throws if it is anything else. */
export function jsonObject<T>(text: string): T {
  const parsed = tryParseJson(text.slice(Math.max(0, text.search(/^\{/m))));
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) throw unexpected(text);
  return parsed as T;
}

/** The error for a reader to throw on output that it does not understand. */
export function unexpected(text: string): Error {
  return new Error(text.trim() ? `unexpected output "${clip(squeeze(text), 200)}"` : "no output");
}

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

/** What a linter says in place of the compiler's errors, which the compiler's own run reports. */
export const DOES_NOT_COMPILE = unready("the code does not compile", "Fix that first.");

/** If a line of the log matches, the tool could not download the project's dependencies. */
export function failedDownload(log: string, line: RegExp, command: string): LintDiagnostic[] | undefined {
  const [failure] = line.exec(log) ?? [];
  return failure ? [unready(failure, `Fetch the dependencies with "${command}".`)] : undefined;
}

/** Says that a tool passed over a file, and why. */
export function skippedFile(
  file: string | undefined,
  reason = "its configuration ignores the file",
): LintDiagnostic {
  return { file, level: "warning", rule: "ignored", message: reason, kind: "ignored" };
}

/** A gap: what the tool could not check, and the remedy. */
export function unready(message: string, advice: string, file?: string): LintDiagnostic {
  return { file, level: "warning", rule: "unready", message, advice, kind: "unready" };
}
