import { systemInstallCommand } from "../../platform/system-packages.ts";
import type { LintDiagnostic, Linter } from "../linter.ts";
import { jsonArray, skippedFile } from "../output.ts";
import { scriptsRunning } from "../scripts.ts";

interface Violation {
  file: string | null;
  line: number | null;
  character: number | null;
  severity: "Warning" | "Error";
  rule_id: string;
  reason: string;
}

export const swiftlint: Linter = {
  name: "swiftlint",
  covers: ["*.swift"],
  usedWhen: [{ file: ".swiftlint.yml", runsBeside: ["Package.swift"] }, ...scriptsRunning(/swiftlint/)],
  scope: "files",
  program: "swiftlint",
  programs: () => ["Pods/SwiftLint/swiftlint", "swiftlint"],
  install: systemInstallCommand("swiftlint"),
  versionArgs: ["version"],
  command: ({ program, files }) => [
    program,
    "lint",
    "--reporter",
    "json",
    "--quiet",
    "--no-cache",
    "--force-exclude",
    ...files,
  ],
  ranWith: [0, 1, 2],
  read: ({ stdout, stderr }, { files }) =>
    stderr.includes("No lintable files found")
      ? files.map((file) => skippedFile(file, "its configuration excludes the file"))
      : jsonArray<Violation>(stdout).map(diagnosticOf),
  isStandard: () => true,
};

function diagnosticOf({ file, line, character, severity, rule_id, reason }: Violation): LintDiagnostic {
  return {
    file: file ?? undefined,
    line: line ?? undefined,
    column: character ?? undefined,
    level: severity === "Error" ? "error" : "warning",
    rule: rule_id,
    message: reason,
  };
}
