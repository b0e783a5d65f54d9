import type { LintDiagnostic } from "./linter.ts";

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
