import type { LintDiagnostic } from "../linter.ts";
import { jsonObject, unexpected } from "../output.ts";

interface RdjsonDiagnostic {
  message?: string;
  severity?: string;
  code?: { value?: string };
  location?: { path?: string; range?: { start?: { line?: number; column?: number } } };
  diagnostics?: RdjsonDiagnostic[];
}

/** Reads the Reviewdog Diagnostic Format: one document, or a diagnostic to a line. */
export function readRdjson(text: string): LintDiagnostic[] {
  return documentsIn(text).flatMap((document) => {
    const entries = document.diagnostics ?? (document.message === undefined ? undefined : [document]);
    // Protocol buffers leave out an empty list, so a clean report may be only its header.
    if (!entries && Object.keys(document).some((key) => !["source", "severity"].includes(key))) {
      throw unexpected(text);
    }
    return (entries ?? []).map(({ message = "", severity = document.severity, code, location }) => ({
      file: location?.path,
      line: location?.range?.start?.line,
      column: location?.range?.start?.column,
      level: severity === "WARNING" || severity === "INFO" ? "warning" : "error",
      rule: code?.value ?? "finding",
      message,
    }));
  });
}

function documentsIn(text: string): RdjsonDiagnostic[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const isOneToALine = lines.every((line) => /^\{.*\}\s*$/.test(line));
  return (isOneToALine ? lines : [text]).map((json) => jsonObject<RdjsonDiagnostic>(json));
}
