import type { LintDiagnostic } from "../linter.ts";
import { unexpected } from "../reading.ts";
import { readXml } from "./xml.ts";

interface Report {
  checkstyle?: { file?: { name: string; error?: Violation[] }[] }[];
}

interface Violation {
  line?: string;
  column?: string;
  severity?: string;
  message?: string;
  source?: string;
}

/** Reads Checkstyle's XML, which many other tools write too. */
export function readCheckstyle(text: string): LintDiagnostic[] {
  const [report] = readXml<Report>(text, "checkstyle").checkstyle ?? [];
  if (report === undefined) throw unexpected(text);
  return (report.file ?? []).flatMap(({ name, error = [] }) =>
    error
      .filter(({ severity }) => severity !== "ignore")
      .map(({ line, column, severity = "error", message = "", source }) => ({
        file: name,
        line: Number(line) || undefined,
        column: Number(column) || undefined,
        level: severity === "error" ? "error" : "warning",
        rule: source || "finding",
        message,
      })),
  );
}
